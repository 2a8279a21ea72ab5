"""Publishing a dataset folder to the Hugging Face Hub."""

from pathlib import Path

from ...core.support.errors import VGCureError, first_line
from .dataset import Dataset
from .manifest import CARD, OUR_FILE, data_files, pictures_on


def files_to_push(dataset: Dataset, repo_id: str) -> dict[str, Path]:
    """The card and the files that it names, by their paths in the repository. Nothing else in the folder goes."""
    from huggingface_hub.utils import validate_repo_id

    try:
        validate_repo_id(repo_id)
    except ValueError as error:
        raise VGCureError(f"{repo_id!r} is not a repository id; give one such as OWNER/vgcure.") from error
    if not dataset.local:
        raise VGCureError(f"{dataset.location} is on the Hub already; give --dataset a local folder.")
    paths = [file.path for files in data_files(dataset.builds).values() for file in files]
    for picture in pictures_on(Path(dataset.location, CARD)):
        if not Path(dataset.location, picture).is_file():
            raise VGCureError(
                f"The card shows {picture}, which is missing; build again, or delete that line of {CARD}."
            )
        paths.append(picture)
    return {path: Path(dataset.location, path) for path in [*paths, CARD]}


def require_token() -> None:
    from huggingface_hub import get_token

    if not get_token():
        raise VGCureError("No Hugging Face token was found; run `hf auth login`, or set HF_TOKEN to a write token.")


def push(dataset: Dataset, repo_id: str, private: bool) -> list[str]:
    """Upload the dataset and remove stale data files in one commit, so readers never see half of it.

    Returns the paths that were removed.
    """
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

    files, api = files_to_push(dataset, repo_id), HfApi()
    try:
        repo_id = api.create_repo(repo_id, repo_type="dataset", private=private or None, exist_ok=True).repo_id
        if private and not api.dataset_info(repo_id).private:
            raise VGCureError(
                f"{repo_id} exists and is public, so nothing was sent; make it private, or drop --private."
            )
        stale = [
            path
            for path in api.list_repo_files(repo_id, repo_type="dataset")
            if OUR_FILE.fullmatch(path) and path not in files
        ]
        operations: list[CommitOperationAdd | CommitOperationDelete] = [
            *(CommitOperationAdd(name, path) for name, path in files.items()),
            *(CommitOperationDelete(path) for path in stale),
        ]
        fingerprints = ", ".join(f"{name} {record.fingerprint}" for name, record in dataset.builds.items())
        api.create_commit(repo_id, operations, commit_message=f"Publish {fingerprints}", repo_type="dataset")
    except VGCureError:
        raise
    except Exception as error:  # its errors, and its HTTP client's, share no base class
        refused = getattr(getattr(error, "response", None), "status_code", None) in (401, 403)
        remedy = "use a token that may write there" if refused else "check the network, and push again"
        raise VGCureError(f"Could not push to {repo_id} ({first_line(error)}); {remedy}.") from error
    return stale
