"""The choices that define learned vectors. The command line reads them without loading maths."""

from typing import Annotated, Literal, get_args

import msgspec

from ontoloki.base.settings import LoadKeywords, Options

Method = Literal["onto2vec", "opa2vec", "sparse"]
METHODS: tuple[Method, ...] = get_args(Method)


class VectorSettings(Options, frozen=True, kw_only=True):
    method: Method = "opa2vec"
    dimensions: Annotated[int, msgspec.Meta(ge=2, le=1024)] | None = None
    """None: those of the word vectors, if any are given, or else 64."""
    epochs: Annotated[float, msgspec.Meta(gt=0, le=1000)] | None = None
    """None: fitted to the size of the corpus."""
    full_corpus: bool = False
    """Train on every sentence in every epoch, as the papers do."""
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0


class EmbedSettings(VectorSettings, frozen=True, kw_only=True):
    corpus: bool = False
    """Also write the sentences."""
    map: bool = False
    """Draw a t-SNE map. Each of the next three implies it."""
    root: str | None = None
    level: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """The classes this many steps below the root give the colours. None is 1."""
    among: Literal["classes", "instances"] | None = None


class EmbedKeywords(LoadKeywords, total=False):
    method: Method
    dimensions: int | None
    epochs: float | None
    full_corpus: bool
    seed: int
    corpus: bool
    map: bool
    root: str | None
    level: int | None
    among: Literal["classes", "instances"] | None
