import os

import pytest

from earguard.upstream.embedded import EmbeddedModel
from earguard.upstream.embedded.download import DownloadError


def loaded_model():
    """The real embedded model. Away from CI, a machine that can't download it skips the test."""
    model = EmbeddedModel()
    try:
        model.load()
    except DownloadError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    return model
