#!/usr/bin/env python3
"""Names what pictures show, with ResNet-18 under `torch.compile`.

    classify.py PICTURE...

Needs `pip install 'mlirc[torch]' timm`.
"""

import argparse

import timm
import torch
from PIL import Image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pictures", nargs="+", metavar="PICTURE")
    pictures = parser.parse_args().pictures

    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    labels = timm.data.ImageNetInfo()

    fast = torch.compile(model, backend="mlirc")
    for picture in pictures:
        with torch.no_grad():
            chances = fast(prepare(Image.open(picture).convert("RGB"))[None])[0].softmax(0)
        print(f"{chances.max():.0%} {labels.index_to_description(int(chances.argmax()))}")


if __name__ == "__main__":
    main()
