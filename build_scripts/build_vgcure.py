"""The published recipe of VGCure: ten structures at the paper's sizes, in the default look."""

import vgcure_dataset

if __name__ == "__main__":
    print(
        vgcure_dataset.build(
            "vgcure", "vgcure", seed=0, structures="all", style="default", layout="force", names="default"
        )
    )
