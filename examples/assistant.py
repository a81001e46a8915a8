"""A small assistant that remembers why. Run it with ANTHROPIC_API_KEY set; an empty line ends it."""

import anthropic
from anthropic.types import MessageParam

import whythread


def main() -> None:
    space = whythread.Memory().space()
    client = whythread.wrap(anthropic.Anthropic(), space)
    history: list[MessageParam] = []
    while prompt := input("you> "):
        history.append({"role": "user", "content": prompt})
        with client.messages.stream(model="claude-sonnet-5-6", max_tokens=2000, messages=history) as stream:
            for text in stream.text_stream:
                print(text, end="", flush=True)
            reply = stream.get_final_text()
        print()
        history.append({"role": "assistant", "content": reply})
        for conflict in space.check(reply).conflicts:
            print(f"(You ruled out {conflict.option} on {conflict.event.happened_at:%d %B %Y}: {conflict.reason})")


if __name__ == "__main__":
    main()
