"""The published recipe of MCDGraph: the paper's 20,000 training rows."""

import vgcure_dataset

if __name__ == "__main__":
    print(vgcure_dataset.build("mcdgraph", "vgcure", seed=0))
