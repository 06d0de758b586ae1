"""The painter's second process. It answers pickled requests on its standard input until that closes."""

import gc
import pickle
import sys

from regreport.short_run import run_tuned


def serve() -> None:
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    from regreport.figures.drawing import draw_all

    gc.freeze()
    gc.enable()
    while requests.peek(1):  # type: ignore[union-attr]
        pickle.dump(draw_all(*pickle.load(requests)), answers)
        answers.flush()


if __name__ == "__main__":
    run_tuned(serve)
