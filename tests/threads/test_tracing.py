import networkx as nx

from tests.support import run


def test_the_chain_gives_how_we_got_here_from_any_of_its_links(space, history):
    last = space.record("Jobs move to Celery", choice="Celery", supersedes=[history["huey"].id])

    assert [event.choice for event in space.chain(history["huey"].id)] == ["RQ", "Huey", "Celery"]
    assert "RQ lost jobs" in run("graph", "chain", last.id).output


def test_objections_come_from_every_thread_and_time(space, history):
    space.record(
        "No Celery for reports either", topic="Reports", rejected=[{"option": "celery beat", "reason": "drifts"}]
    )

    assert [one.reason for one in space.objections("Celery")] == ["too much configuration", "drifts"]
    assert [one.reason for one in space.objections("RQ")] == ["RQ lost jobs"]


def test_what_rests_on_a_decision_directly_or_not(space, history):
    further = space.record("No prepared statements", topic="Code", depends_on=[history["pooling"].id])

    assert [event.id for event in space.dependents(history["postgres"].id)] == [history["pooling"].id, further.id]


def test_the_export_loads_in_networkx(space, history):
    space.dream(now="2030-01-01")

    graph = nx.node_link_graph(space.graph().model_dump(), edges="edges")

    assert {key for _, _, key in graph.edges(keys=True)} == {
        "chose",
        "rejected",
        "supersedes",
        "depends_on",
        "summarizes",
    }
    assert graph.has_edge(history["huey"].id, history["rq"].id, "supersedes")


def test_users_text_cannot_break_out_of_a_mermaid_label(space):
    space.record('x"] --> evil\nclick n0 "javascript:1" <b>', topic="T", choice="a|b")

    lines = space.graph("T").mermaid.splitlines()

    assert [line.count('"') for line in lines[2:]] == [2, 2, 0]
    assert "<" not in "".join(lines)
