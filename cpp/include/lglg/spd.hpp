// Functions of symmetric positive definite matrices, batched as (n, d, d). Real is float or double.
// A matrix that is not finite, symmetric and positive definite throws InputError with its index.
#pragma once

#include <cstdint>

#include "lglg/array.hpp"
#include "lglg/execution.hpp"

namespace lglg::spd {

enum class Solver : std::uint8_t {
  automatic,  ///< one matrix in each SIMD lane, and Eigen for those too ill-conditioned for that
  eigen,      ///< Eigen's self-adjoint decomposition alone
};

enum class Metric : std::uint8_t {
  riemann,    ///< affine-invariant: |log(A^-1/2 B A^-1/2)|
  logeuclid,  ///< |log A - log B|
};

template <class Real>
LGLG_API Array<Real, 3> logm(View<const Real, 3> matrices, Solver solver = Solver::automatic,
                             const Threads& threads = {});

template <class Real>
LGLG_API Array<Real, 3> sqrtm(View<const Real, 3> matrices, Solver solver = Solver::automatic,
                              const Threads& threads = {});

/// The inverse of logm. Its input need only be symmetric.
template <class Real>
LGLG_API Array<Real, 3> expm(View<const Real, 3> matrices, Solver solver = Solver::automatic,
                             const Threads& threads = {});

/// 1/2 log [[C + ridge I + m m', m], [m', 1]] for (n, d) means and (n, d, d) covariances.
template <class Real>
LGLG_API Array<Real, 3> embed_gaussian(View<const Real, 2> means, View<const Real, 3> covariances,
                                       double ridge = 0, Solver solver = Solver::automatic,
                                       const Threads& threads = {});

/// The distance from each matrix of `a` to each of `b`.
template <class Real>
LGLG_API Array<Real, 2> pairwise_distance(View<const Real, 3> a, View<const Real, 3> b,
                                          Metric metric = Metric::riemann,
                                          const Threads& threads = {});

}  // namespace lglg::spd
