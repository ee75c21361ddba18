"""Judge the tree of an export: the values at its nodes, and its strategy."""

from dataclasses import replace
from fractions import Fraction

from icmref.engine.tree.responses import Effort
from icmref.engine.tree.stakes import at_stake
from icmref.engine.tree.survey import Survey
from icmref.model.claim import Unjudged
from icmref.model.exported import ExportedTree
from icmref.model.spot import Spot
from icmref.verify import allowances, node_faults, nodes, sampling
from icmref.verify.case import Case
from icmref.verify.node_verdict import NodeVerdict
from icmref.verify.strategies import DEFAULT_TOLERANCE, audit_of
from icmref.verify.verdict import Audit, Verdict

_UNKNOWN_UNIT = "that are the EVs in its nodes, whose unit equity.json does not give"


def _has_values(tree: ExportedTree) -> bool:
    return any(node.claims for node in tree.nodes if node.decision)


def _audit(case: Case, tree: ExportedTree, spot: Spot, survey: Survey | None) -> Audit:
    """A tolerance is in percent of the table's equity, as the export's figures are, and can only widen the default."""
    one_percent = allowances.table_equity(spot) / 100
    tolerance = float(case.margin(False) or 0) * one_percent
    rounds = tuple(sampling.rounds(case.samples))
    if _has_values(tree):
        tolerance = max(tolerance, allowances.for_a_strategy(spot))
        rounds = rounds if case.samples else rounds[: allowances.ROUNDS_FOR_A_STRATEGY]
    is_wider = tolerance > DEFAULT_TOLERANCE * at_stake(spot)
    effort = Effort(rounds, case.seed, survey.results if survey else None, allowances.widest_spread(spot))
    return audit_of(spot, effort, tolerance=Fraction(tolerance) if is_wider else None)


def _with_nodes(case: Case, tree: ExportedTree, survey: Survey, figures: Verdict | None) -> Verdict:
    """The verdict on the figures, with that on the nodes added."""
    margin = case.margin(False)
    of_one_value = allowances.OF_ONE_VALUE if margin is None else max(allowances.OF_ONE_VALUE, float(margin))
    *_, budget = sampling.rounds(case.samples)
    judge = nodes.Judge(survey, 100 / allowances.table_equity(survey.spot), of_one_value, budget)
    verdicts = judge.every_node(tree.nodes)
    causes = tuple(node_faults.causes(survey.spot, tree.nodes, verdicts, of_one_value, case.seed))
    if figures is None:
        figures = Verdict((), (), (), survey.method, survey.accuracy, max(verdict.error for verdict in verdicts))
    elif figures.wrong:
        # A cause is named only if it reproduces all that is wrong.
        are_nodes_wrong = any(verdict.wrong for verdict in verdicts)
        causes = tuple(cause for cause in figures.causes if cause in causes or not are_nodes_wrong)
    unjudged = (*figures.unjudged, *nodes.unjudged(verdicts))
    return replace(figures, nodes=tuple(verdicts), causes=causes, unjudged=unjudged)


def judged(case: Case, tree: ExportedTree, figures: Verdict | None, has_known_unit: bool) -> Verdict | Audit | None:
    """The verdict on the export's figures, with its tree. It is the audit where there is nothing else, or None."""
    spot = tree.spot
    left_out = list(nodes.outside_the_tree(tree.nodes))
    verdict: Verdict | Audit | None = figures
    if spot is not None:
        survey = None
        if _has_values(tree) and has_known_unit:
            survey = Survey(spot, case.seed)
            figures = _with_nodes(case, tree, survey, figures)
        elif _has_values(tree):
            left_out.append(Unjudged(sum(node.claims for node in tree.nodes if node.decision), _UNKNOWN_UNIT))
        audit = _audit(case, tree, spot, survey)
        verdict = audit if figures is None else replace(figures, audit=audit)
    if isinstance(verdict, Verdict) and not verdict.nodes:
        names = [spot.name(node.decision) if spot and node.decision else None for node in tree.nodes]
        unvalued = (
            NodeVerdict(node.number, name, 0.0, node.claims) for node, name in zip(tree.nodes, names, strict=True)
        )
        verdict = replace(verdict, nodes=tuple(unvalued))
    return None if verdict is None else replace(verdict, unjudged=(*left_out, *verdict.unjudged))
