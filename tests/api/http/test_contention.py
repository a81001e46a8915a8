from concurrent.futures import ThreadPoolExecutor

from tests.support import chat, served

WRITERS, TURNS = 32, 3


def test_32_writers_through_two_processes_lose_no_update(space):
    tally = space.record("The tally", kind="note", topic="Counting", rationale="0")

    def write(client, writer):
        for turn in range(TURNS):
            message = chat("2025-01-10", "ok")[0] | {"id": f"{writer}-{turn}", "role": "tool"}
            assert client.post("messages", json={"messages": [message]}).json()["accepted"] == 1
            while True:
                read = client.get(f"events/{tally.id}").json()
                edit = {"version": read["version"], "rationale": str(int(read["rationale"]) + 1)}
                if (status := client.patch(f"events/{tally.id}", json=edit).status_code) != 409:
                    assert status == 200
                    break

    with served() as (_, one), served() as (_, other), ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(write, [one, other] * (WRITERS // 2), range(WRITERS)))

    assert space.event(tally.id).rationale == str(WRITERS * TURNS)
    assert len(space.messages("2025-01-10")) == WRITERS * TURNS
