import logging
from pathlib import Path

from genderbridge.core.settings import Mining
from genderbridge.testsets.miner import Miner


def run(zips: Path, languages: list[str], mining: Mining, folder: Path) -> None:
    _, shares = Miner(zips, languages).write(folder, mining.items_per_cell)
    for row in shares:
        logging.getLogger(__name__).info(
            f"{row['language']}, {row['stage']} holding out: {row['feminine_share']:.1f}% of marked speakers are women"
        )
