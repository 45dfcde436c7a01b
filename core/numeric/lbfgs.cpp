#include "core/numeric/lbfgs.h"

#include <LBFGS.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace patchscope {

double minimise_lbfgs(const Objective& objective, std::span<float> x, int iterations,
                      double tolerance) {
  // The search runs in double: in float, small improvements of a large value round away.
  Eigen::VectorXd point = Eigen::Map<Eigen::VectorXf>(x.data(), std::ssize(x)).cast<double>();
  Eigen::VectorXf trial(point.size());
  Eigen::VectorXf slope(point.size());
  double best = std::numeric_limits<double>::infinity();
  bool in_objective = false;
  auto evaluate = [&](const Eigen::VectorXd& at, Eigen::VectorXd& gradient) {
    trial = at.cast<float>();
    in_objective = true;
    const double value = objective({trial.data(), x.size()}, {slope.data(), x.size()});
    in_objective = false;
    gradient = slope.cast<double>();
    if (!std::isfinite(value) || !slope.allFinite()) return std::numeric_limits<double>::infinity();
    if (value < best) {
      best = value;
      std::copy(trial.begin(), trial.end(), x.begin());
    }
    return value;
  };

  LBFGSpp::LBFGSParam<double> options;
  options.m = 10;
  options.max_iterations = std::max(1, iterations);
  options.epsilon = tolerance;
  options.epsilon_rel = 0;
  options.linesearch = LBFGSpp::LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
  try {
    double last = 0;
    LBFGSpp::LBFGSSolver<double, LBFGSpp::LineSearchBacktracking>(options).minimize(evaluate, point,
                                                                                    last);
  } catch (const std::exception&) {
    // LBFGS++ reports a line search that can gain no more by throwing.
    if (in_objective) throw;
  }
  return best;
}

}  // namespace patchscope
