import pytest

from spacy_wsd import WSDError
from spacy_wsd.shards import shard_files, write_shards


def upper(shards):
    for shard in shards:
        if shard == "!":
            raise KeyboardInterrupt
        yield shard.upper().encode()


def write(folder, shards, job="job", work=upper):
    write_shards(folder, shards, work, job=job, content=str)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_only_missing_shards_are_made(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, "abc!")
    assert len(contents(tmp_path)) == 3
    shard_files(tmp_path)[1].unlink()
    (tmp_path / ".part-000003-0.shard.0.part").write_text("half")
    write(tmp_path, "abcd", work=lambda shards: (shard.encode() for shard in shards))
    assert b"".join(path.read_bytes() for path in shard_files(tmp_path)) == b"AbCd"
    assert len(contents(tmp_path)) == 5
    write(tmp_path, "abcd", work=None)


@pytest.mark.parametrize(("shards", "job"), [("abc", "other"), ("xbz", "job"), ("xb", "job")])
@pytest.mark.parametrize("gap", [False, True])
def test_a_refused_job_changes_nothing(tmp_path, shards, job, gap):
    write(tmp_path, "abc")
    if gap:
        shard_files(tmp_path)[0].unlink()
    before = contents(tmp_path)
    with pytest.raises(WSDError, match="other input or with other settings"):
        write(tmp_path, shards, job)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["_SUCCESS", "part-00000", "part-00000-5f3a-c000.parquet"])
def test_another_programs_output_is_left_alone(tmp_path, name):
    (tmp_path / name).touch()
    with pytest.raises(WSDError, match="another program"):
        write(tmp_path, "abc")
    assert contents(tmp_path) == {name: b""}


def test_a_second_job_cannot_start_beside_the_first(tmp_path):
    def start_another(shards):
        with pytest.raises(WSDError, match="Another job is writing"):
            write(tmp_path, "xyz", "other")
        return upper(shards)

    write(tmp_path, "ab", work=start_another)
    assert [path.read_bytes() for path in shard_files(tmp_path)] == [b"A", b"B"]


def test_a_job_that_grows_is_not_done_meanwhile(tmp_path):
    write(tmp_path, "a")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, "ab!")
    assert "_SUCCESS" not in contents(tmp_path)


def test_a_job_that_fails_at_once_leaves_no_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "new" / "folder", "!")
    assert not contents(tmp_path)


def test_without_content_a_finished_job_reads_nothing(tmp_path):
    write_shards(tmp_path, "ab", upper)
    shards = iter("ab")
    write_shards(tmp_path, shards, upper)
    assert list(shards) == ["a", "b"]
