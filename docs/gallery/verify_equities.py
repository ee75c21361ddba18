"""Judge the ICM equities from another calculator, here pokerkit."""

from pokerkit import calculate_icm

from icmref import verify

PAYOUTS = [50, 30, 20]

for stacks in ([5000, 3000, 2000], [7000, 3000]):
    # Claims are judged to the digits that they show, so pass them as text.
    claims = [f"{equity:.2f}" for equity in calculate_icm(PAYOUTS, stacks)]
    verdict = verify.icm(stacks, PAYOUTS, claims)

    print(f"{stacks}: {verdict.status}")
    for claim, check in zip(claims, verdict.checks, strict=True):
        print(f"  claimed {claim}, true {float(check.true):.4f}: {check.outcome}")
    for cause in verdict.causes:
        print(f"  cause: {cause.name}")
