"""The published recipe of VKG-QA: DBpedia50 and MetaQA, without ReVerb45K, whose licence is unconfirmed."""

import vgcure_dataset

if __name__ == "__main__":
    print(vgcure_dataset.build("vkgqa", "vgcure", seed=0, reverb=False))
