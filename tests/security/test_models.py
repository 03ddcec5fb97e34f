"""What a model's name, and a model's own files, can make a worker do."""

import json
import os
import shutil
from pathlib import Path

import pytest
import torch
from django.urls import reverse
from safetensors.torch import load_file

from modeling.config import RunConfig
from modeling.encoders.backbone import Backbone
from modeling.errors import InputError
from modeling.experiments.models import Run
from tests.api.calls import Caller
from tests.devices.tiny import tiny_model

KERNEL_KEYS = ["attn_implementation", "_attn_implementation", "_attn_implementation_internal"]


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    """The names asked of a hub whose every model is the folder `published`."""
    asked = []

    def download(name, **_):
        asked.append(name)
        return tmp_path / "published"

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("DSRE_MODELS", str(tmp_path / "models"))
    monkeypatch.chdir(tmp_path)
    return asked


@pytest.fixture
def published(tmp_path):
    return shutil.copytree(tiny_model(), tmp_path / "published")


def amend(path, **keys):
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | keys))


@pytest.fixture
def ask_everywhere(researcher, corpus, client_of):
    """Asks for a model in every way that the site offers, and returns those of the runs made."""
    client, api = client_of(researcher), Caller(researcher)

    def ask(model):
        settings = {"model": model}
        setup = {"method": "passage", "encoder": "transformer", "settings": settings}
        calls = [
            ("runs/train/", setup | {"seed": 1}),
            ("experiments/", {"configurations": [setup], "seeds": [2]}),
        ]
        forms = [
            ("run", {"method": "passage", "encoder": "transformer", "seed": 3} | settings),
            ("experiment", {"configurations": f"passage model={model}", "seeds": 4}),
            ("experiment", {"configurations": "passage", "settings": f"model={model}", "seeds": 5}),
            ("experiment", {"grid": f"passage model={model} epochs=1,2", "seeds": 6}),
        ]
        for n, (path, body) in enumerate(calls):
            api.send("POST", path, body | {"corpus": corpus.pk, "name": f"call {n}"})
        for n, (kind, form) in enumerate(forms):
            page = reverse(f"admin:experiments_{kind}_add")
            client.post(page, form | {"corpus": corpus.pk, "name": f"form {n}"})
        return [run.settings["model"] for run in Run.objects.all()]

    return ask


def test_the_site_takes_no_path(ask_everywhere, tmp_path):
    for path in tmp_path, ".", "../published", "org/../../published", "org/..", "~", "a/b/c":
        assert ask_everywhere(str(path)) == []


def test_a_name_from_the_site_is_never_a_folder_in_the_working_folder(
    ask_everywhere, published, hub
):
    Path("org/name").mkdir(parents=True)
    assert ask_everywhere("org/name") == ["org/name"] * 7
    Backbone.fetch(RunConfig.from_record(Run.objects.values().first()).encoder_settings.model)
    assert hub == ["org/name"]


def test_a_command_takes_any_folder(command, corpus, published):
    line = "experiment", corpus.name, "--name=e", "--seeds=1", "--queue"
    command(*line, "--config=passage model=published")
    assert Run.objects.get().settings["model"] == str(published)


def test_the_api_trains_with_the_same_defaults_as_the_form(researcher, corpus):
    Caller(researcher).post("runs/train/", corpus=corpus.pk, name="r", method="pu")
    assert Run.objects.get().settings == RunConfig.build("pu", None, 0, {}).values()


def test_the_models_folder_comes_before_the_hub_and_has_no_way_out(published, hub):
    own = shutil.copytree(published, Path("models/own"))
    assert (Backbone.fetch("own").width, hub) == (32, [])
    Path("models/linked").symlink_to(published)
    (own / "vocab.txt").symlink_to(published / "config.json")
    for name in "linked", "own":
        with pytest.raises(InputError, match="out of the models folder"):
            Backbone.fetch(name)
    with pytest.raises(InputError, match="must be a name"):
        Backbone.fetch("own/../../published")


def test_pickled_weights_are_not_read(published):
    weights = load_file(published / "model.safetensors")
    torch.save(weights, published / "pytorch_model.bin")
    (published / "model.safetensors").rename("elsewhere.safetensors")
    with pytest.raises(InputError, match="pickles"):
        Backbone.fetch("org/name")
    shutil.copy("elsewhere.safetensors", published / "model-1.safetensors")
    index = published / "model.safetensors.index.json"
    for shard in "pytorch_model.bin", str(Path("elsewhere.safetensors").resolve()):
        amend(index, metadata={}, weight_map=dict.fromkeys(weights, shard))
        with pytest.raises(InputError, match="not its own safetensors"):
            Backbone.fetch("org/name")
    amend(index, weight_map=dict.fromkeys(weights, "model-1.safetensors"))
    assert Backbone.fetch("org/name").width == 32


def test_neither_a_model_nor_a_bundle_brings_code(published):
    (published / "own.py").write_text("open('ran', 'w')")
    classes = dict.fromkeys(["AutoConfig", "AutoModel"], "own.Own")
    keys = {"auto_map": classes, "transformers_weights": "adapter_model.bin"}
    keys |= dict.fromkeys(KERNEL_KEYS, "no/kernel") | {"quantization_config": {"quant_method": "x"}}
    amend(published / "config.json", **keys)
    amend(published / "tokenizer_config.json", auto_map={"AutoTokenizer": ["own.Own"] * 2})
    fetched = Backbone.fetch("org/name")
    record = fetched.record()
    record["network"] |= keys
    for backbone in fetched, Backbone.from_record(record):
        assert backbone.network.config._attn_implementation == "sdpa"
        assert not any(hasattr(backbone.network.config, key) for key in keys if key[0] != "_")
    for kind, cause in ("own", "own code"), ("timm_wrapper", "text encoder"), ("clip", "encoder"):
        amend(published / "config.json", model_type=kind)
        with pytest.raises(InputError, match=cause):
            Backbone.fetch("org/name")
    assert (Path("ran").exists(), os.environ["USE_HUB_KERNELS"]) == (False, "NO")


@pytest.mark.parametrize("options", ["tokenizer_config.json", "special_tokens_map.json"])
@pytest.mark.parametrize("key", ["vocab", "vocab_file"])
def test_a_tokenizer_cannot_take_another_file_as_its_vocabulary(published, options, key):
    private = Path("private.txt").resolve()
    private.write_text("[UNK]\nprivate-line\n")
    (published / "tokenizer.json").unlink()
    (published / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nown-line\n")
    amend(published / options, **{key: str(private)})
    vocabulary = Backbone.fetch("org/name").tokenizer.get_vocab()
    assert ("own-line" in vocabulary, "private-line" in vocabulary) == (True, False)
