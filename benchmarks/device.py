"""An epoch and a prediction of each method on one device. It needs only torch and NumPy."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import chain

import torch
from torch.nn import functional as F

from benchmarks.generated import TOKENS
from benchmarks.markdown import print_head, print_row
from benchmarks.shaped import shaped_corpus
from benchmarks.warm_up import without_warm_up
from modeling.config import RunConfig
from modeling.config.registry import WITHOUT_EXTRAS
from modeling.config.settings import ConvolutionSettings
from modeling.corpus import Corpus
from modeling.methods.creation import create_extractor
from modeling.training.data import divide
from modeling.training.devices import choose_device
from modeling.training.events import Reporter
from modeling.training.loop import Trainer
from modeling.training.prediction import predict

BATCH_SENTENCES, REPEATS = 90, 500
WARM_UP_SCALE = 0.002


def seconds_of(work: Callable[[], object], device: torch.device) -> float:
    started = time.perf_counter()
    work()
    torch.get_device_module(device).synchronize(device)
    return time.perf_counter() - started


def product_limit(device: torch.device) -> str:
    """No training can be faster than the convolution's multiplications for its batches alone."""
    sizes = ConvolutionSettings()
    inputs, tokens = sizes.word_size + 2 * sizes.position_size, BATCH_SENTENCES * TOKENS
    windows = torch.randn(tokens, sizes.filter_width * inputs, device=device)
    weights = torch.randn(sizes.filters, sizes.filter_width * inputs, device=device)
    # The same product through two kernels, either of which may be the faster.
    image = windows[None, None].permute(0, 3, 1, 2)
    kernels = {
        "as a matrix product": partial(F.linear, windows, weights),
        "as a convolution": partial(F.conv2d, image, weights[:, :, None, None]),
    }

    def speed(kernel: Callable[[], object]) -> float:
        def repeat() -> None:
            for _ in range(REPEATS):
                kernel()

        return REPEATS * BATCH_SENTENCES / min(seconds_of(repeat, device) for _ in range(3))

    speeds = (f"{speed(kernel):,.0f} {name}" for name, kernel in kernels.items())
    return f"The bare product, in sentences/s: {', '.join(speeds)}."


def measure(corpus: Corpus, method: str, device: torch.device) -> tuple[float, float]:
    """Seconds for one epoch after warm-up, and for scoring the test split."""
    config = RunConfig.build(method, None, 0, without_warm_up(method))
    vectors = torch.randn(len(corpus.words) + 1, ConvolutionSettings().word_size)
    extractor = create_extractor(config, len(corpus.relations), vectors).to(device)
    trainer = Trainer(extractor, divide(corpus, config, Reporter(lambda event: None)), config)
    return (
        seconds_of(lambda: trainer.run_epoch(1, lambda share: None), device),
        seconds_of(lambda: predict(extractor, corpus.test, config), device),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    parser.add_argument("--scale", type=float, default=1.0, help="times NYT10's size")
    parser.add_argument("--methods", nargs="+", choices=WITHOUT_EXTRAS, default=WITHOUT_EXTRAS)
    given = parser.parse_args()
    device, corpus = choose_device(given.device), shaped_corpus(given.scale)
    counts = corpus.train.sentence_count, corpus.test.sentence_count

    print(f"On {device}. {product_limit(device)}")
    print_head("", "Epoch, s", "Sentences/s", "Predicting, s", "Sentences/s")
    for method in given.methods:
        measure(shaped_corpus(WARM_UP_SCALE), method, device)  # Kernels load on first use.
        times = zip(measure(corpus, method, device), counts, strict=True)
        cells = ((f"{seconds:.1f}", f"{count / seconds:,.0f}") for seconds, count in times)
        print_row(f"`{method}`", *chain.from_iterable(cells))


if __name__ == "__main__":
    main()
