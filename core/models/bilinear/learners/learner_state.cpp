#include "core/models/bilinear/learners/learner_state.h"

#include <utility>

#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/learners/initial_parameters.h"

namespace patchscope::bilinear {
namespace {

Record prior_record(const Prior& prior) {
  Record record;
  record.attributes.set("prior", prior.name());
  prior.store(record);
  return record;
}

}  // namespace

LearnerState::LearnerState(const LearnerStart& start)
    : options(start.settings), settings_(start.settings) {
  const LogContrast contrast = log_contrast(*start.data);
  if (start.model) {
    parameters = dynamic_cast<const DirectedModel&>(*start.model).parameters();
    prior_start_.learned = learned_arrays();
    if (!options.learn_sigma) parameters.sigma = options.sigma;
  } else {
    parameters = initial_parameters(options, *start.data, contrast, start.seed);
  }
  prior_start_.size = parameters.d_size();
  prior_start_.contrast_variance = contrast.variance;
  parameters.prior = chosen_prior();
  if (start.model) return;
  if (!equal_groups() && !options.frozen.psi && !options.paper) {
    add_contrast_groups(parameters, start.seed);
  }
  if (!options.frozen.theta) renormalise(parameters, true, true);
}

bool LearnerState::configure(const Settings& settings) {
  settings_ = settings;
  const Options before = std::exchange(options, Options(settings));
  // A learned σ has left its setting behind, and returns only if the user asks.
  if (!options.learn_sigma || options.sigma != before.sigma) parameters.sigma = options.sigma;
  prior_start_.learned = learned_arrays();
  const PriorPtr previous = std::exchange(parameters.prior, chosen_prior());
  return prior_record(*previous) != prior_record(*parameters.prior);
}

bool LearnerState::equal_groups() const {
  return options.equal_groups.value_or(parameters.prior->traits().equal_groups);
}

ModelPtr LearnerState::model() const {
  return options.linear ? make_linear_model(parameters) : make_bilinear_model(parameters);
}

void LearnerState::store(Record& state) const {
  state.matrices.merge(learned_arrays().matrices);
  state.matrices["Phi"] = parameters.phi;
  state.matrices["Theta"] = parameters.theta;
  state.matrices["Psi"] = parameters.psi;
  state.attributes.set("sigma", parameters.sigma);
}

void LearnerState::restore(const Record& state) {
  for (const auto& [name, matrix] : {std::pair{"Phi", &parameters.phi},
                                     {"Theta", &parameters.theta},
                                     {"Psi", &parameters.psi}}) {
    *matrix = state.matrix(name, matrix->rows(), matrix->cols());
  }
  parameters.sigma = read_sigma(state);
  prior_start_.learned = {};
  for (const PriorType& type : prior_types()) {
    for (const std::string& name : type.arrays) {
      if (state.matrices.contains(name)) prior_start_.learned.matrices[name] = state.matrix(name);
    }
  }
  parameters.prior = chosen_prior();
}

PriorPtr LearnerState::chosen_prior() const {
  if (options.linear) return rayleigh_prior();
  return prior_type(settings_.text("model.prior")).start(settings_, prior_start_);
}

Record LearnerState::learned_arrays() const {
  Record learned = prior_start_.learned;
  parameters.prior->store(learned);
  return {.matrices = std::move(learned.matrices)};
}

}  // namespace patchscope::bilinear
