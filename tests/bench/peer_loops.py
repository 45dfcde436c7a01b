"""The inner loops of `patchscope bench`, in JAX or PyTorch: peer_loops.py jax|torch SECONDS.

Both peers get gradients written by hand, as Patchscope has, and JAX compiles whole trajectories.
The bilinear loop runs at whichever batch size suits the peer best. The field's loop is in
PyTorch only, and runs at its best batch size too, by convolutions or by products, whichever wins.
"""
import json
import sys
import time
from typing import Any, Callable

import numpy as np

Array = Any
SIGMA, EPSILON = 0.1, 0.002
LANGEVIN_STEPS, LEAPFROG_STEPS = 10, 20
KEPT = 0.5 ** (EPSILON / 2)
RENEWED = (1 - KEPT ** 2) ** 0.5


class Loops:
    """The mathematics, for either array library `xp`."""

    def __init__(self, xp: Any, sigmoid: Callable[[Array], Array]) -> None:
        self.xp, self.sigmoid = xp, sigmoid
        self.random = np.random.default_rng(0)
        self.phi, self.theta, self.psi, self.w = (self.draw(100, 100, 0.1) for _ in range(4))
        self.c, self.p = self.draw(100, 256, 0.1), abs(self.draw(256, 256, 0.005))

    def draw(self, rows: int, columns: int, scale: float = 1) -> Array:
        return self.xp.asarray(self.random.normal(0, scale, (rows, columns)).astype(np.float32))

    def particles(self, count: int) -> tuple[Array, list[Array]]:
        c, d = self.draw(count, 100), abs(self.draw(count, 100))
        x = ((c @ self.theta.T) * (d @ self.psi.T)) @ self.phi.T + self.draw(count, 100, SIGMA)
        return x, [c, d, self.draw(count, 100), self.draw(count, 100)]

    def langevin(self, x: Array, state: list[Array], noise: Array) -> list[Array]:
        c, d, pc, pd = state
        f, g = c @ self.theta.T, d @ self.psi.T
        by_a = ((f * g) @ self.phi.T - x) @ self.phi / SIGMA ** 2
        pc = KEPT * pc + RENEWED * noise[0] - EPSILON * ((by_a * g) @ self.theta + c)
        pd = KEPT * pd + RENEWED * noise[1] - EPSILON * ((by_a * f) @ self.psi + 1)
        c, d = c + EPSILON * pc, d + EPSILON * pd
        return [c, abs(d), pc, self.xp.where(d < 0, -pd, pd)]

    def leapfrog(self, state: list[Array]) -> list[Array]:
        v, momentum = state
        squared_norm = (v * v).sum(1)[:, None] / 100 + 0.5
        y = v @ self.c
        pull = (self.sigmoid(2 - 0.5 * (y * y / squared_norm) @ self.p) @ self.p.T) * y
        along = (pull * y).sum(1)[:, None] / (100 * squared_norm)
        gradient = (v + (pull @ self.c.T - along * v) / squared_norm
                    - self.sigmoid(v @ self.w - 2) @ self.w.T)
        momentum = momentum - 0.05 * gradient
        return [v + 0.05 * momentum, momentum]


def rate(work: Callable[[], Any], steps: int, seconds: float) -> float:
    work()
    start, done = time.perf_counter(), 0
    while time.perf_counter() - start < seconds:
        work()
        done += steps
    return done / (time.perf_counter() - start)


def peer(name: str) -> tuple[Loops, Callable[..., Any], Callable[..., Any]]:
    """The loops, and functions that run one trajectory of each to its end."""
    if name == "jax":
        import jax
        loops = Loops(jax.numpy, jax.nn.sigmoid)

        @jax.jit
        def langevin(x: Array, state: list[Array], seed: int) -> list[Array]:
            def step(now: list[Array], key: Array) -> tuple[list[Array], None]:
                return loops.langevin(x, now, jax.random.normal(key, (2, *x.shape))), None
            keys = jax.random.split(jax.random.key(seed), LANGEVIN_STEPS)
            return jax.lax.scan(step, state, keys)[0]

        @jax.jit
        def leapfrog(state: list[Array]) -> list[Array]:
            return jax.lax.fori_loop(0, LEAPFROG_STEPS, lambda _, now: loops.leapfrog(now), state)

        return (loops, lambda x, state: jax.block_until_ready(langevin(x, state, 0)),
                lambda state: jax.block_until_ready(leapfrog(state)))

    import torch
    torch.set_grad_enabled(False)
    torch.set_flush_denormal(True)
    loops = Loops(torch, torch.sigmoid)

    def eager_langevin(x: Array, state: list[Array]) -> None:
        for _ in range(LANGEVIN_STEPS):
            state = loops.langevin(x, state, torch.randn(2, *x.shape))

    def eager_leapfrog(state: list[Array]) -> None:
        for _ in range(LEAPFROG_STEPS):
            state = loops.leapfrog(state)

    return loops, eager_langevin, eager_leapfrog


def field_rate(chains: int, by_products: bool, seconds: float) -> float:
    """Pixel steps a second, on tori of 64 × 64 with 48 + 16 filters of 11 × 11, and 8 pools."""
    import torch
    from torch.fft import irfft2, rfft2
    from torch.nn import functional
    side, reach, means = 64, 10, 48
    filters, pools = 0.05 * torch.randn(64, 1, 11, 11), torch.full((8, 16), 0.05)
    rows = filters.flatten(1)
    precision = torch.ones(side, side // 2 + 1)
    weights = torch.cat([torch.full((means,), 0.2), 0.73 * pools.sum(0)])
    spectra = rfft2(filters[:, 0], (side, side)).abs() ** 2
    mass = precision + (weights[:, None, None] * spectra).sum(0)
    root_mass = mass.sqrt()
    x, velocity = torch.randn(chains, 1, side, side), torch.zeros(chains, 1, side, side)

    def force_of_units() -> Array:
        padded = functional.pad(x, (0, reach, 0, reach), mode="circular")
        responses = (rows @ functional.unfold(padded, reach + 1) if by_products
                     else functional.conv2d(padded, filters).flatten(2))
        u, y = responses[:, :means], responses[:, means:]
        torch.sub((u - 1).sigmoid_().sub_(0.3), u, alpha=0.2, out=u)
        y *= -pools.T @ ((-0.5 * pools) @ (y * y)).add_(1).sigmoid_()
        force = (functional.fold(rows.T @ responses, side + reach, reach + 1) if by_products
                 else functional.conv_transpose2d(responses.unflatten(2, (side, side)), filters))
        force[..., :reach, :] += force[..., side:, :]
        force[..., :reach] += force[..., side:]
        return force[..., :side, :side]

    def trajectory() -> None:
        noise = torch.randn(x.shape)
        for _ in range(LANGEVIN_STEPS):
            earlier, noise = noise, torch.randn(x.shape)
            push = (0.9 * (rfft2(force_of_units()) - precision * rfft2(x))
                    + 0.3 * root_mass * rfft2(earlier + noise))
            x.add_(velocity.mul_(0.8).add_(irfft2(push / mass)))

    return rate(trajectory, chains * side * side * LANGEVIN_STEPS, seconds)


def main(name: str, seconds: float) -> None:
    loops, langevin, leapfrog = peer(name)
    bilinear = 0.0
    for batch in (256, 1024, 4096):
        x, state = loops.particles(batch)
        bilinear = max(bilinear, rate(lambda: langevin(x, state), batch * LANGEVIN_STEPS, seconds))
    chains = [loops.draw(128, 100), loops.draw(128, 100)]
    mcrbm = rate(lambda: leapfrog(chains), 128 * LEAPFROG_STEPS, seconds)
    rates = {"bilinear_steps_per_second": bilinear, "mcrbm_steps_per_second": mcrbm}
    if name == "torch":
        rates["field_pixels_per_second"] = max(
            field_rate(chains, by_products, seconds)
            for chains in (1, 2, 8) for by_products in (False, True))
    print(json.dumps(rates))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
