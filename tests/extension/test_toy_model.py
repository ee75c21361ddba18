"""A model that is added through the registry alone is taken by every way in."""

import json
import subprocess
import sys

import pytest

TABLE = "--stacks 4,9,2 --payouts 50,30,20"
# With a third player at 1,000, the big blind's fold leaves 1,100, 900 and 1,000: last place.
SPOT = {"stacks": [1000, 1000], "blinds": [50, 100], "payouts": [50, 30, 20], "other_stacks": [1000], "model": "ranked"}
CALL = SPOT | {"decision": "BB vs SB", "ranges": {"SB": "AsAh"}}
BATCH_CASE = {"op": "pushfold", "input": CALL, "of": "fold", "claim": {"AdAc": "20.0"}}
FLAGS = "--stacks 1000,1000 --blinds 50,100 --payouts 50,30,20 --other-stacks 1000 --model ranked"
CALL_FLAGS = f"{FLAGS} --decision 'BB vs SB' --range SB=AsAh --hand AdAc"


def as_json(line, *keys):
    return f"json.loads(command({line + ' --json'!r}))" + "".join(f"[{key!r}]" for key in keys)


def served(side):
    request = json.dumps({"id": 1, "op": "pushfold", "input": CALL | {"hands": ["AdAc"]}})
    return f"float(json.loads(command('serve --with {side}', {request!r}))['result']['hands']['AdAc']['fold'])"


WAYS_IN = {
    as_json(f"compare {TABLE} --model ranked", "other", "equities"): [30, 50, 20],
    f"'The ranking is bounded' in command('compare {TABLE} --model ranked')": True,
    as_json(f"pushfold {CALL_FLAGS}", "hands", "AdAc", "fold"): 20,
    as_json(f"pushfold {CALL_FLAGS} --exact", "hands", "AdAc", "fold"): "20",
    as_json(f"verify {CALL_FLAGS} --of fold --claim 20.000", "agrees"): True,
    as_json(f"verify {TABLE} --claim 30.00,50.00,20.00", "causes", 0, "name"): "ranked",
    f"'Values are the ranking in money' in command('nash {FLAGS}')": True,
    as_json(f"compare {FLAGS}", "model"): "ranked",
    f"icmref.engine.push_fold({CALL}, ['AdAc']).hands['AdAc'].fold": 20,
    f"icmref.reference.push_fold({CALL}, ['AdAc']).hands['AdAc'].fold": 20,
    f"icmref.verify.strategy({SPOT}, icmref.engine.nash({SPOT}).strategy).agrees": True,
    f"next(icmref.verify.batch([{BATCH_CASE}])).verdict.agrees": True,
    served("engine"): 20,
    served("reference"): 20,
}


def test_every_way_in_takes_a_model_from_the_registry():
    process = [sys.executable, "-m", "tests.extension.toy_model"]
    run = subprocess.run(process, input=json.dumps(list(WAYS_IN)), capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    for (expression, expected), found in zip(WAYS_IN.items(), json.loads(run.stdout), strict=True):
        assert found == pytest.approx(expected), expression
