#pragma once

#include <memory>
#include <string>

#include "core/models/family.h"
#include "core/models/mcrbm/mcrbm_model.h"

// Small undirected models, and slow but plain ways to the right answers about them.

namespace patchscope::test {

Parameters random_mcrbm(int inputs, int factors, int covariance_units, int mean_units);
Parameters random_student(int inputs, int filters, float least_alpha);

/// 100 inputs, and an F that depends on the radius alone, with modes near 2.7 and 10. The bias
/// decides which is the heavier.
Parameters radial_mcrbm(float bias);
/// log ∫ exp(−F) over the radii in [from, to], by quadrature.
double radial_log_mass(float bias, double from, double to);

/// 100 inputs, and ten units that each pool the first 50. A narrow mode with all the units on and a
/// broad one with all of them off have similar masses, and meet on the same spheres.
Parameters two_phase_mcrbm();
/// Its log Z, by quadrature over the norms of the two halves.
double two_phase_log_normaliser();
/// Two such sets of units on separate inputs. Either can be on alone, which gives four modes.
Parameters four_phase_mcrbm();

/// log Z of a model in two dimensions, by quadrature.
double planar_log_normaliser(const UndirectedModel& model);
/// The log Z that the default evaluate() implies. NaN unless that has settled.
double evaluated_log_normaliser(const UndirectedModel& model);

/// The largest relative error of ∂F/∂x against central differences. Each entry is compared with the
/// difference, out of those with the steps `nudges`, that is nearest to it.
double worst_slope_error(Energy& energy, const std::vector<float>& nudges = {4e-3F});
/// The same for ∂F/∂θ, over all the arrays.
double worst_parameter_error(FreeEnergy& energy, Parameters parameters);

/// Heavy-tailed, correlated vectors.
std::shared_ptr<const Matrix> sparse_mixtures(int count, int dimension);

/// The kind's defaults, overridden by `changes`.
Settings settings_of(const std::string& kind, const Settings& changes);
/// Steps `from` up to `to` of a run that cools over `total`.
void run_steps(Learner& learner, int from, int to, int total);

}  // namespace patchscope::test
