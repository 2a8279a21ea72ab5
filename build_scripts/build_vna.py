"""The published recipe of VNA: the paper's sizes."""

import vgcure_dataset

if __name__ == "__main__":
    print(vgcure_dataset.build("vna", "vgcure", seed=0))
