"""The one training loop: it validates, keeps the best checkpoints, stops early, and resumes."""

import logging
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from tqdm import tqdm

from genderbridge.core.device import device_name, pick_precision
from genderbridge.core.errors import UserError
from genderbridge.core.locks import locked
from genderbridge.core.settings import Schedule
from genderbridge.nmt.model.dropout import seed_noise
from genderbridge.nmt.text.dataset import Integers
from genderbridge.nmt.training.checkpoints import Checkpoints
from genderbridge.nmt.training.curves import Curves
from genderbridge.nmt.training.progress import LOCK, Progress, duration, read_progress
from genderbridge.nmt.training.state import restore_state, save_state

SAVE_EVERY_SECONDS = 120
_SOONER = 12  # times, for the first save and for one after a validation
_CHECK_LOSS_EVERY_UPDATES = 50

Update = Sequence[Integers]  # batches of example numbers, whose gradients add up

log = logging.getLogger(__name__)


class Objective(ABC):
    """What is trained. `modules["model"]` is the product; any other module only helps to train it."""

    modules: nn.ModuleDict
    optimisers: dict[str, Optimizer]
    precision = "fp32"  # the trainer sets it to that of a run which it carries on

    @abstractmethod
    def plan(self, random: np.random.Generator) -> Sequence[Update]:
        """One epoch's updates."""

    @abstractmethod
    def backward(self, update: Update) -> tuple[Tensor, int]:
        """Fill in the gradients. Returns the summed loss and the number of tokens that it covers."""

    @abstractmethod
    def validate(self) -> float:
        """The loss per token on validation data."""

    @abstractmethod
    def learning_rate(self, step: int, done: float) -> float:
        """When the share `done` of the planned epochs has passed."""


class Trainer:
    """Trains an objective in `folder`, and carries on a run there that has the same `stamp`."""

    def __init__(self, objective: Objective, schedule: Schedule, folder: Path, stamp: str, seed: int) -> None:
        self.objective, self.schedule, self.folder, self.seed = objective, schedule, folder, seed
        self.progress, self.checkpoints = Progress(stamp), Checkpoints(folder, stamp)
        self.device = next(objective.modules.parameters()).device
        self._losses: list[Tensor] = []

    def run(self, parent: Path | None = None, label: str = "training") -> dict[str, Tensor]:
        """Train to the end, going on from `parent`'s last state. Returns the best checkpoints' mean."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with locked(self.folder / LOCK):
            self._start(parent)
            if self.device.type == "cuda":  # not at each step: cuDNN's LSTM would wait, and rebuild its dropout state
                torch.cuda.manual_seed(self.seed << 32 | self.progress.step)
            with closing(Curves(self.checkpoints.folder)) as self._curves:
                self._curves.catch_up(self.progress.history)
                self._saved_at = time.monotonic()
                while not self.progress.finished:
                    self._run_epoch(label)
            return self.checkpoints.finish(self._best_steps())

    def _start(self, parent: Path | None) -> None:
        state, objective = self.checkpoints.state, self.objective
        if state.exists():
            self.progress = read_progress(state)
            log.info("already trained" if self.progress.finished else f"resuming after step {self.progress.step}")
            restore_state(state, objective.modules, objective.optimisers)
            if not self.progress.finished:
                self._settle_precision(self._precision_of(self.progress))
            return
        if self.checkpoints.others():
            log.warning(
                "the earlier trainings are from other settings, data or code: they are kept, and this one starts afresh"
            )
        self.checkpoints.keep_only([])
        precision = objective.precision
        if parent:
            earlier = read_progress(parent)
            self.progress.step = earlier.step
            restore_state(parent, objective.modules, objective.optimisers)
            # A variant is compared with its parent, so it is never coarser.
            precision = precision if self._precision_of(earlier) == "bf16" else "fp32"
        self._settle_precision(precision)

    def _precision_of(self, progress: Progress) -> str:
        """Format 1 does not say, but had only fp32 on the CPU."""
        return progress.precision or ("fp32" if self.device.type == "cpu" else self.objective.precision)

    def _settle_precision(self, precision: str) -> None:
        self.progress.precision = self.objective.precision = pick_precision(precision, self.device, gains=True)
        if (name := device_name(self.device)) not in self.progress.devices:
            self.progress.devices.append(name)
        log.info(f"training in {precision} on {name}; threads: {torch.get_num_threads()}")

    def _run_epoch(self, label: str) -> None:
        progress, schedule = self.progress, self.schedule
        # The step at which the epoch began sets its order, so a child does not replay its parent's.
        updates = self.objective.plan(np.random.default_rng([self.seed, progress.step - progress.update]))
        progress.updates_done = progress.epoch * len(updates) + progress.update
        if not progress.updates_planned:
            log.info(f"at most {schedule.epochs * len(updates):,} updates, {len(updates):,} to an epoch")
        progress.updates_planned = schedule.epochs * len(updates)
        parts = schedule.checkpoints_per_epoch
        validate_after = {math.ceil(len(updates) * part / parts) for part in range(1, parts + 1)}
        title = f"{label}, epoch {progress.epoch + 1}/{schedule.epochs}"
        remaining = updates[progress.update :]
        for update in tqdm(remaining, title, len(updates), leave=False, initial=progress.update, disable=None, delay=1):
            self.step(update, (progress.epoch + progress.update / len(updates)) / schedule.epochs)
            validates = progress.update in validate_after
            if validates:
                self._validate(progress.epoch + progress.update / len(updates))
            if progress.update == len(updates):
                progress.epoch, progress.update = progress.epoch + 1, 0
                progress.finished |= progress.epoch == schedule.epochs
            # Small models validate more often than is worth saving. An early first save soon tells the time left.
            pause = SAVE_EVERY_SECONDS / _SOONER if validates or not progress.seconds else SAVE_EVERY_SECONDS
            if progress.finished or time.monotonic() - self._saved_at >= pause:
                self._save()
            if progress.finished:
                return

    def step(self, update: Update, done: float) -> None:
        """Makes one update, when the share `done` of the planned epochs has passed."""
        progress, objective = self.progress, self.objective
        progress.step += 1
        progress.update += 1
        progress.updates_done += 1
        seed_noise(self.seed, progress.step)
        for group in objective.optimisers["model"].param_groups:
            group["lr"] = objective.learning_rate(progress.step, done)
        if not objective.modules.training:
            objective.modules.train()
        loss, tokens = objective.backward(update)
        for optimiser in objective.optimisers.values():
            optimiser.step()
            optimiser.zero_grad()
        self._losses.append(loss)
        if len(self._losses) >= _CHECK_LOSS_EVERY_UPDATES:
            self._collect_losses()
        progress.loss_tokens += tokens
        progress.tokens += tokens

    def _collect_losses(self) -> None:
        """Losses are read in bulk, because each reading makes the host wait for a GPU."""
        for loss in torch.stack(self._losses).tolist() if self._losses else []:
            self.progress.loss_sum += loss
        self._losses.clear()
        self._require_finite(self.progress.loss_sum)

    def _require_finite(self, value: float) -> None:
        if not math.isfinite(value):
            raise UserError(
                f"the loss stopped being finite by step {self.progress.step}, so no model is written; "
                "lower learning_rate or lengthen warmup"
            )

    def _validate(self, epoch: float) -> None:
        progress = self.progress
        self._collect_losses()
        self.objective.modules.eval()
        with torch.no_grad():
            valid_loss = self.objective.validate()
        self._require_finite(valid_loss)
        train_loss = progress.loss_sum / progress.loss_tokens
        row = {"step": progress.step, "epoch": epoch, "train_loss": train_loss, "valid_loss": valid_loss}
        progress.history.append(row)
        progress.loss_sum = progress.loss_tokens = 0
        if row in self._best():
            self.checkpoints.write(progress.step, self.objective.modules["model"].state_dict())
        progress.finished = epoch - self._best()[0]["epoch"] >= self.schedule.patience

    def _save(self) -> None:
        self._collect_losses()
        # The last update's loss was taken before its step, so it does not vouch for these weights.
        self._require_finite(sum(weight.sum().item() for weight in self.objective.modules.parameters()))
        progress, now = self.progress, time.monotonic()
        progress.seconds += now - self._saved_at
        self._saved_at = now
        save_state(self.checkpoints.state, self.objective.modules, self.objective.optimisers, progress)
        self._curves.catch_up(progress.history)
        losses = [f"{name} {row[name]:.3f}" for row in progress.history[-1:] for name in ("train_loss", "valid_loss")]
        place = f"epoch {min(progress.epoch + 1, self.schedule.epochs)}/{self.schedule.epochs}, step {progress.step}"
        left = f"at most {duration(progress.seconds_left)} left" if progress.seconds_left else "finished"
        log.info(", ".join([place, *losses, f"{progress.tokens / progress.seconds:,.0f} tokens/s", left]))
        # Only now is no saved state left that still needs the displaced checkpoints.
        self.checkpoints.keep_only(self._best_steps())

    def _best(self) -> list[dict[str, float]]:
        return sorted(self.progress.history, key=lambda row: row["valid_loss"])[: self.schedule.average_best]

    def _best_steps(self) -> list[int]:
        return [int(row["step"]) for row in self._best()]
