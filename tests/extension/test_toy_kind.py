"""A kind of claim that is added through KINDS alone is taken by every way in."""

import json
import subprocess
import sys

TABLE = {"stacks": [3, 1], "payouts": [5]}
LINE = "verify --stacks 3,1 --of chip-shares"
REQUEST = {"input": TABLE, "of": "chip-shares", "claim": [0.75, 0.25]}

WAYS_IN = {
    f"command('{LINE} --claim _,0.25').splitlines()[1].split()": ["2", "0.25", "0.25000", "0.00000", "ok"],
    f"command('{LINE} --claim 0.75,0.30').splitlines()[-2]": "DISAGREES: 1 of 2 claims is wrong.",
    "'chip-shares' in command('verify --help')": True,
    f"verify.judge({TABLE}, [0.75], of='chip-shares').status": "agrees",
    "verify.icm([3, 1], [5], [0.75], of='chip-shares').status": "agrees",
    f"next(verify.batch([{REQUEST}])).status": "agrees",
    f"next(verify.batch([{TABLE | {'claimed': [0.75], 'of': 'chip-shares'}}])).status": "agrees",
    f"next(verify.batch([{REQUEST | {'unit': 'money'}}])).error": "this claim cannot be in money",
}


def test_every_way_in_takes_a_kind_of_claim_from_one_place():
    process = [sys.executable, "-m", "tests.extension.toy_kind"]
    run = subprocess.run(process, input=json.dumps(list(WAYS_IN)), capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert dict(zip(WAYS_IN, json.loads(run.stdout), strict=True)) == WAYS_IN
