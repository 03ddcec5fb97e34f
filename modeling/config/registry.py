"""The methods and encoders on offer. Their code is named here, and imported only to run it."""

from dataclasses import dataclass

from modeling.config import settings as declared


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    implementation: str
    settings: type[declared.MethodSettings] = declared.MethodSettings
    selects: bool = False  # decides, sentence by sentence, what expresses a relation
    step_cost: float = 1.0  # time of its own step against a warm-up step, for the progress bar


@dataclass(frozen=True)
class Encoder:
    name: str
    title: str
    implementation: str
    settings: type[declared.EncoderSettings] = declared.ConvolutionSettings


METHODS = {
    method.name: method
    for method in (
        Method(
            "pu",
            "Positive and unlabeled learning",
            "modeling.methods.pu.PositiveUnlabeled",
            declared.PUSettings,
            selects=True,
            step_cost=2.2,
        ),
        Method(
            "gan",
            "GAN semi-distant supervision",
            "modeling.methods.gan.SemiDistantGAN",
            declared.GANSettings,
            step_cost=2.5,
        ),
        Method("att", "Selective attention", "modeling.methods.att.Attention"),
        Method("ave", "Sentence average", "modeling.methods.ave.Average"),
    )
}

ENCODERS = {
    encoder.name: encoder
    for encoder in (
        Encoder("pcnn", "Piecewise CNN", "modeling.encoders.convolution.PCNN"),
        Encoder("cnn", "CNN", "modeling.encoders.convolution.CNN"),
    )
}

DEFAULT_ENCODER = "pcnn"
