"""The methods and encoders on offer. Their code is named here, and imported only to run it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from modeling.config import denoising, features, transformer
from modeling.config import settings as declared
from modeling.config.declaration import Value, declared_settings

_FROM_SCRATCH = "pcnn", "cnn", "lstm"
_OR_PRETRAINED = *_FROM_SCRATCH, "transformer"


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    implementation: str  # within `modeling.methods`
    settings: type[declared.MethodSettings] = declared.MethodSettings
    encoders: tuple[str, ...] = _FROM_SCRATCH  # The first is its default.
    selects: bool = False  # decides, sentence by sentence, what expresses a relation
    whole_pairs: bool = False  # trains on a pair with all its labels, not on a bag for each label
    step_cost: float = 1.0  # time of its own step against a warm-up step, for the progress bar
    published: Mapping[str, object] = field(default_factory=dict)  # These undo our extensions.


@dataclass(frozen=True)
class Encoder:
    name: str
    title: str
    implementation: str  # within `modeling.encoders`
    settings: type[declared.EncoderSettings] = declared.ConvolutionSettings
    defaults: Mapping[str, Value] = field(default_factory=dict)  # They replace the method's.
    check_installed: Callable[[], None] = lambda: None


_HE = {
    "beta": 0.1,
    "whole_bag_share": 0,
    "sentence_loss": 0,
    "sentence_reward": 0,
    "counterfactual": False,
}
_LI = {"weigh_by_count": False, "soft_guesses": False, "match_prior": False}


def _selecting(
    name: str,
    title: str,
    implementation: str,
    settings: type[declared.PUSettings],
    encoders: tuple[str, ...] = _FROM_SCRATCH,
) -> Method:
    offered = {setting.name for setting in declared_settings(settings)}
    return Method(
        name,
        title,
        implementation,
        settings,
        encoders,
        selects=True,
        step_cost=2.2,
        published={name: value for name, value in _HE.items() if name in offered},
    )


METHODS = {
    method.name: method
    for method in (
        _selecting(
            "pu",
            "Positive and unlabeled learning",
            "pu.PositiveUnlabeled",
            declared.PUSettings,
            _OR_PRETRAINED,
        ),
        Method(
            "gan",
            "GAN semi-distant supervision",
            "gan.SemiDistantGAN",
            declared.GANSettings,
            _OR_PRETRAINED,
            step_cost=2.5,
            published=_LI,
        ),
        Method(
            "passage",
            "Passage model",
            "passage.Passage",
            transformer.PassageSettings,
            ("transformer",),
            selects=True,
            whole_pairs=True,
        ),
        Method("att", "Selective attention", "att.Attention", encoders=_OR_PRETRAINED),
        Method("ave", "Sentence average", "ave.Average", encoders=_OR_PRETRAINED),
        Method("one", "Likeliest sentence", "one.AtLeastOne", encoders=_OR_PRETRAINED),
        _selecting(
            "pu-sr",
            "PU without the relation in its state",
            "pu_sr.RelationBlind",
            declared.RelationBlindSettings,
        ),
        _selecting(
            "pu-comb",
            "PU without the bag loss",
            "pu.PositiveUnlabeled",
            declared.WithoutBagLossSettings,
        ),
        _selecting(
            "pu-comb-unl",
            "PU on the positive part alone",
            "pu_comb_unl.PositiveOnly",
            declared.PositiveOnlySettings,
        ),
        Method(
            "self-training",
            "Self-training",
            "self_training.SelfTraining",
            declared.SelfTrainingSettings,
            step_cost=2.0,
            published=_LI,
        ),
        Method(
            "adversarial",
            "Adversarial training",
            "adversarial.AdversarialTraining",
            declared.AdversarialSettings,
            step_cost=3.5,
            published={"weigh_by_count": False},
        ),
        Method("soft-label", "Soft labels", "soft_label.SoftLabel", denoising.SoftLabelSettings),
        Method(
            "apcnn-d",
            "Attention with entity descriptions",
            "apcnn_d.DescribedAttention",
            features.APCNNDSettings,
        ),
        Method("multir", "MultiR", "multir.MultiR", features.MultiRSettings, ("features",)),
        Method("miml", "MIML-RE", "miml.MIML", features.MIMLSettings, ("features",)),
        Method(
            "cnn-rl",
            "Sentence classifier with a REINFORCE selector",
            "cnn_rl.ReinforcedSelection",
            denoising.CNNRLSettings,
            ("cnn", "pcnn", "lstm"),
        ),
        Method(
            "pe-reinf",
            "Sentence classifier as a policy",
            "pe_reinf.ReinforcedExtractor",
            denoising.PEReinfSettings,
        ),
        Method(
            "att-rl",
            "Attention after a policy has moved false positives",
            "att_rl.RedistributedAttention",
            denoising.AttRLSettings,
        ),
        Method(
            "dsgan",
            "Attention after a GAN has moved false positives",
            "dsgan.DSGAN",
            denoising.DSGANSettings,
        ),
    )
}

WITHOUT_EXTRAS = [name for name, method in METHODS.items() if method.encoders[0] != "transformer"]

ENCODERS = {
    encoder.name: encoder
    for encoder in (
        Encoder("pcnn", "Piecewise CNN", "convolution.PCNN"),
        Encoder("cnn", "CNN", "convolution.CNN"),
        Encoder("lstm", "LSTM", "lstm.LSTM", declared.LSTMSettings),
        Encoder(
            "transformer",
            "Pretrained transformer",
            "transformer.Transformer",
            transformer.TransformerSettings,
            transformer.FINE_TUNING,
            transformer.check_installed,
        ),
        Encoder("features", "Sparse features", "features.SparseFeatures", features.FeatureSettings),
    )
}
