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
        ),
        Method(
            "gan",
            "GAN semi-distant supervision",
            "modeling.methods.gan.SemiDistantGAN",
            declared.GANSettings,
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
