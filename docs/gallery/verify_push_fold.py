"""Judge two values in "How ICMIZER Makes Calculations", icmpoker.com."""

from icmref import verify

spot = {
    "stacks": [4000, 3000, 2000],  # Button, small blind, big blind.
    "blinds": [100, 200],
    "ante": 25,
    "payouts": [65, 35],
    "decision": "BTN",
    "ranges": {  # The hands that go all in at each later decision.
        "SB vs BTN": "TT+,AQs+,AKo",
        "BB vs BTN": "66+,A8s+,A9o+",
        "BB vs BTN SB": "AA",  # The article omits this range; aces alone fit.
        "SB": "none",  # Its first figure for a fold has the small blind fold too.
    },
}
verdict = verify.push_fold(spot, {"AA": {"push": "44.30", "fold": "40.82"}})

print(verdict.status, verdict.coverage)
for check in verdict.checks:
    claimed, true = float(check.claimed), float(check.true)
    print(f"{check.hand} {check.of}: claimed {claimed:.2f}, true {true:.4f}")
