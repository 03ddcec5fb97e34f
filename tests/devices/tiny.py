"""A tiny transformer that needs no download. All it knows is that three cue words stand out."""

import atexit
import shutil
import string
import tempfile
from functools import cache

import torch

_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
_CUES = ["born", "works", "founded"]
_WORDS = ["head", "tail", *(f"w{number}" for number in range(40))]
_LETTERS = string.ascii_lowercase + string.digits


@cache
def tiny_model(kind="bert", **config):
    """Its folder."""
    from transformers import AutoConfig, AutoModel, BertTokenizer

    pieces = [*_SPECIAL, *_CUES, *_WORDS, *_LETTERS, *string.punctuation]
    pieces += [f"##{each}" for each in _LETTERS]
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    sizes |= {"intermediate_size": 64, "vocab_size": len(pieces), "pad_token_id": 0}
    folder = tempfile.mkdtemp(prefix="Tiny-")
    atexit.register(shutil.rmtree, folder)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = AutoModel.from_config(AutoConfig.for_model(kind, **sizes | config))
        vectors = network.get_input_embeddings().weight.data
        vectors += 0.2 * torch.randn(vectors.shape[1])
        vectors[len(_SPECIAL) :][: len(_CUES)].normal_()
    network.save_pretrained(folder)
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    return folder
