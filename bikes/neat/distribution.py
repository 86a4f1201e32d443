"""The normal distribution from which children's genes are drawn, and how selection adapts it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.random import Generator

from bikes.neat.genome import Floats
from bikes.neat.sampling import sample_mirrored_normal
from bikes.neat.settings import NeatSettings

MAX_CORRELATED = 128  # genes; later ones mutate independently, so that cost stays linear
_FADING = 0.05  # of the covariance's logarithm, per unit of its least rate
_MAX_CONDITION = 1e12  # of the covariance; more would exceed floating-point precision


class Distribution(Struct):
    """A value per gene in each list. A mutation is step × scales × basis × N(0, covariance)."""

    step: float
    mean: list[float] = []
    average: list[float] = []  # of `mean` over recent updates, which cancels noise in the scores
    path: list[float] = []  # the fading sum of the directions in which `mean` has moved
    covariance: list[list[float]] = []  # of the first MAX_CORRELATED genes

    def select_genes(self, indices: Sequence[int | None]) -> None:
        """Keep the genes at `indices`, in that order. None adds an uncorrelated gene of value 0."""

        def select_values(values: list[float]) -> list[float]:
            return [0.0 if index is None else values[index] for index in indices]

        self.mean, self.average, self.path = map(
            select_values, (self.mean, self.average, self.path)
        )
        old, block = np.array(self.covariance), list(enumerate(indices[:MAX_CORRELATED]))
        kept = [(new, index) for new, index in block if index is not None and index < len(old)]
        covariance = np.eye(len(block))
        if kept:
            targets, sources = zip(*kept, strict=True)
            covariance[np.ix_(targets, targets)] = old[np.ix_(sources, sources)]
        self.covariance = covariance.tolist()

    def sample_deviations(self, counts: Sequence[int], basis: Floats, rng: Generator) -> Floats:
        """Return `sum(counts)` rows in units of the scales, mirrored within each of `counts`.

        `basis` maps the coordinates of `covariance` to those of the genes.
        """
        rows = np.vstack([sample_mirrored_normal(rng, count, len(self.mean)) for count in counts])
        rows = _transform(rows, _decompose(self.covariance).compute_power(0.5))
        return self.step * _transform(rows, basis.T)

    def impute_deviations(self, deviations: Floats, basis: Floats) -> Floats:
        """Replace each NaN, a gene that a genome lacks, by its expectation given the others."""
        covariance, filled = basis @ self.covariance @ basis.T, np.nan_to_num(deviations)
        absence = np.isnan(deviations[:, : len(covariance)])
        groups: dict[bytes, list[int]] = {}
        for row in np.flatnonzero(absence.any(axis=1)).tolist():
            groups.setdefault(absence[row].tobytes(), []).append(row)
        for rows in groups.values():
            absent, present = np.flatnonzero(absence[rows[0]]), np.flatnonzero(~absence[rows[0]])
            given = covariance[present]
            regression = np.linalg.solve(given[:, present], given[:, absent])
            filled[np.ix_(rows, absent)] = filled[np.ix_(rows, present)] @ regression
        return filled

    def adapt_steps(
        self,
        deviations: Floats,
        basis: Floats,
        utilities: Floats,
        fraction: float,
        settings: NeatSettings,
    ) -> None:
        """Stretch the covariance along `deviations` of high utility, and adapt `step`.

        `utilities` sum to 0. `fraction` is the share of a generation that the rows make up.
        The rates are those of CMA-ES (Hansen 2016), as `settings` modify them.
        """
        gene_count, spectrum = len(self.mean), _decompose(self.covariance)
        inverse_root, block_size = spectrum.compute_power(-0.5), len(self.covariance)
        samples = _transform(deviations / self.step, np.linalg.inv(basis).T @ inverse_root)
        # A genome that was not drawn from this distribution must not outweigh the others.
        limit = math.sqrt(gene_count) + 2
        samples *= limit / np.maximum(limit, np.linalg.norm(samples, axis=1, keepdims=True))
        direction = utilities @ samples
        if not (length := float(np.linalg.norm(direction))):
            return
        mass = 0.28 * len(samples) / fraction  # the effective number of parents per generation
        path_rate = fraction * (mass + 2) / (gene_count + mass + 5)
        path = (1 - path_rate) * _transform(np.array([self.path]), inverse_root)[0]
        path += math.sqrt(path_rate * (2 - path_rate)) * direction / length
        # The path's length is 1 if successive moves are unrelated, and more if they agree.
        step_rate = settings.step_rate * path_rate / (1 + path_rate)
        self.step *= math.exp(step_rate * (np.linalg.norm(path) - 1))

        root = spectrum.compute_power(0.5)
        self.path = _transform(path[None], root)[0].tolist()
        samples, min_rate = samples[:, :block_size], settings.covariance_rate
        rate = fraction * max(min_rate, min(1.0, 2 * mass / ((block_size + 2) ** 2 + mass)))
        gradient = rate * (samples.T * utilities) @ samples / len(samples)
        gradient -= np.eye(block_size) * np.trace(gradient) / block_size  # `step` holds the scale
        values, vectors = np.linalg.eigh(gradient)
        # At `min_rate`, noise would distort the shape without limit unless it also faded.
        root = spectrum.compute_power(0.5 * (1 - _FADING * min_rate * fraction))
        factor = root @ vectors * np.exp(np.clip(values, -1, 1) / 2)
        self.covariance = (factor @ factor.T).tolist()


class _Spectrum(NamedTuple):
    values: Floats
    vectors: Floats

    def compute_power(self, exponent: float) -> Floats:
        return np.asarray((self.vectors * self.values**exponent) @ self.vectors.T)


def _decompose(covariance: list[list[float]]) -> _Spectrum:
    values, vectors = np.linalg.eigh(covariance)
    return _Spectrum(np.maximum(values, values[-1] / _MAX_CONDITION), vectors)


def _transform(rows: Floats, matrix: Floats) -> Floats:
    """Multiply the leading columns of `rows` by `matrix`."""
    return np.hstack([rows[:, : len(matrix)] @ matrix, rows[:, len(matrix) :]])
