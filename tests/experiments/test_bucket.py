"""Files in a bucket, seen from hosts that share nothing else."""

import boto3
import pytest
from moto import mock_aws

from modeling.experiments import files
from modeling.experiments.corpora import import_corpus
from tests.samples import births, write_files


@pytest.fixture
def bucket(settings):
    options = {"bucket_name": "lab", "location": "dsre", "region_name": "us-east-1"}
    backend = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    with mock_aws():
        settings.STORAGES = settings.STORAGES | {"bucket": backend}
        yield boto3.resource("s3", region_name="us-east-1").create_bucket(Bucket="lab")


@pytest.fixture
def move_to(settings, tmp_path):
    return lambda host: setattr(settings, "MEDIA_ROOT", tmp_path / host)


def test_a_corpus_opens_on_another_host_until_it_is_deleted(
    transactional_db, bucket, move_to, tmp_path
):
    bucket.put_object(Key="dsre/notes/of/others.txt", Body=b"")
    move_to("first")
    corpus = import_corpus("c", write_files(tmp_path, test=births(range(12))))
    texts = list(corpus.open().test.texts)

    move_to("second")
    assert list(files.stored_folders()) == [corpus.folder]
    assert list(corpus.open().test.texts) == texts

    corpus.delete()
    assert [each.key for each in bucket.objects.all()] == ["dsre/notes/of/others.txt"]
    move_to("first")
    assert list(files.stored_folders()) == [corpus.folder]  # Its copy, for a clean-up to find.
    assert not files.is_stored(corpus.folder)


def test_a_host_forgets_its_copy_of_what_another_has_changed(bucket, move_to):
    key = f"{files.new_key('checkpoints')}/state"
    for host in "first", "second":
        move_to(host)
        path = files.local_path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(host)
        files.publish(key)

    move_to("first")
    files.forget_copy(key.removesuffix("/state"))

    assert files.local_path(key).read_text() == "second"


def test_an_absent_bucket_is_a_storage_fault(bucket, move_to):
    move_to("first")
    bucket.delete()

    with pytest.raises(OSError, match="bucket does not exist"):
        files.local_path(files.new_key("runs"))
