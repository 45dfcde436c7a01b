#include "core/models/bilinear_mixture/mixture.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/numeric/categorical.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/energy.h"

namespace patchscope::bilinear_mixture {
namespace {

class MixtureEnergy final : public Energy {
 public:
  explicit MixtureEnergy(const Mixture& model)
      : coordinates_(model.coordinates()->from_whitened),
        posterior_(model.components()),
        patches_(make_tile(dimension())),
        gradient_(patches_) {}

  int dimension() const override { return coordinates_.rows(); }

  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override {
    multiply_tile(coordinates_, lanes(position), lanes(patches_));
    const Lanes log_density = posterior_.infer(patches_);
    if (energy != nullptr) std::ranges::transform(log_density, energy->begin(), std::negate{});
    posterior_.gradient(patches_, gradient_);
    multiply_tile(transpose(coordinates_), lanes(gradient_), lanes(gradient));
  }

 private:
  const Matrix& coordinates_;
  ComponentPosterior posterior_;
  Tile patches_;
  Tile gradient_;
};

/// Calls visit(posterior, log p(u), u, first row, rows) for each tile, on several threads.
template <typename Visit>
void infer_tiles(const Mixture& model, const Matrix& data, const Progress& progress,
                 const Visit& visit) {
  parallel_for(tile_count(data.rows()), [&](int index, int /*worker*/) {
    const int first = index * kLanes;
    progress.report(static_cast<double>(first) / data.rows());
    Tile whitened = make_tile(data.cols());
    Tile patches = whitened;
    const int rows = load_tile(data, first, whitened);
    multiply_tile(model.coordinates()->from_whitened, lanes(whitened), lanes(patches));
    ComponentPosterior posterior(model.components());
    const Lanes log_density = posterior.infer(patches);
    visit(posterior, log_density, patches, first, rows);
  });
}

}  // namespace

PixelCoordinates::PixelCoordinates(Matrix matrix) : from_whitened(std::move(matrix)) {
  std::optional<Inverse> inverse = invert(from_whitened);
  if (!inverse) throw InputError("R must have an inverse.");
  to_whitened = std::move(inverse->matrix);
  log_determinant = inverse->log_determinant;
}

Mixture::Mixture(std::shared_ptr<const PixelCoordinates> coordinates,
                 std::vector<Component> components, float added_variance)
    : coordinates_(std::move(coordinates)), added_variance_(added_variance) {
  for (Component& component : components) components_.emplace_back(std::move(component));
}

std::shared_ptr<const Mixture> Mixture::load(const Record& record) {
  const int size = record.matrix("R").rows();
  const Matrix& weights = record.matrix("weights");
  if (size == 0 || weights.empty()) throw InputError("The mixture is empty.");
  const int groups = weights.cols();
  const Matrix& nu = record.matrix("nu", weights.rows(), groups);
  const Matrix& phi = record.matrix("Phi", weights.rows(), size * size);
  const Matrix& psi = record.matrix("Psi", weights.rows(), size * groups);
  if (std::ranges::min(weights.values()) <= 0 ||
      std::abs(std::accumulate(weights.values().begin(), weights.values().end(), 0.0) - 1) > 1e-3) {
    throw InputError("weights must be above 0, and must add up to 1.");
  }
  if (std::ranges::min(psi.values()) <= 0) throw InputError("Psi must be above 0.");
  if (std::ranges::min(nu.values()) <= 0) throw InputError("nu must be above 0.");

  std::vector<Component> components;
  for (int k = 0; k < weights.rows(); ++k) {
    components.push_back({Matrix(size, size, phi.row(k)).transposed(),
                          Matrix(size, groups, psi.row(k)).transposed(),
                          {weights.row(k).begin(), weights.row(k).end()},
                          {nu.row(k).begin(), nu.row(k).end()}});
    if (!is_orthonormal(components.back().phi)) throw InputError("Each Phi must be orthonormal.");
  }
  const double added_variance = record.attributes.number("added_variance");
  if (!(added_variance >= 0)) throw InputError("added_variance must be at least 0.");
  return std::make_shared<Mixture>(
      std::make_shared<PixelCoordinates>(record.matrix("R", size, size)), std::move(components),
      added_variance);
}

Record Mixture::record() const {
  Matrix phi(size(), dimension() * dimension());
  Matrix psi(size(), dimension() * groups_each());
  Matrix nu(size(), groups_each());
  for (int k = 0; k < size(); ++k) {
    // As in the bilinear model's file, a feature is a column of Phi and a group a column of Psi.
    std::ranges::copy(components_[k].phi.transposed().values(), phi.row(k).begin());
    std::ranges::copy(components_[k].psi.transposed().values(), psi.row(k).begin());
    std::ranges::copy(components_[k].nu, nu.row(k).begin());
  }
  Record record;
  record.attributes.set("added_variance", static_cast<double>(added_variance_));
  record.matrices["R"] = coordinates_->from_whitened;
  record.matrices["Phi"] = std::move(phi);
  record.matrices["Psi"] = std::move(psi);
  record.matrices["nu"] = std::move(nu);
  record.matrices["weights"] = weights();
  record.shapes = {{"Phi", {size(), dimension(), dimension()}},
                   {"Psi", {size(), dimension(), groups_each()}}};
  return record;
}

Matrix Mixture::weights() const {
  Matrix all(size(), groups_each());
  for (int k = 0; k < size(); ++k) std::ranges::copy(components_[k].weights, all.row(k).begin());
  return all;
}

Matrix Mixture::draw(const Matrix& weights, int count, std::uint64_t seed,
                     const Progress& progress) const {
  Matrix samples(count, dimension());
  parallel_for(count, [&](int n, int /*worker*/) {
    progress.check();
    Random random(seed, "bilinear mixture sample", 0, n);
    const int chosen = draw_index(
        weights.size(), [&](int i) { return weights.data()[i]; }, random);
    const Component& component = components_[chosen / groups_each()];
    const int j = chosen % groups_each();
    const Matrix c = random.normal_matrix(1, dimension());
    const float d = std::sqrt(component.nu[j] / 2 / random.gamma(component.nu[j] / 2));
    for (int i = 0; i < dimension(); ++i) {
      add_scaled(samples.row(n), component.phi.row(i), c(0, i) * component.psi(j, i) * d);
    }
  });
  return product(samples, transpose(coordinates_->to_whitened));
}

Matrix Mixture::sample(int count, std::uint64_t seed, const Progress& progress) const {
  return draw(weights(), count, seed, progress);
}

Estimate Mixture::log_likelihood(const Matrix& data, const Annealing& /*annealing*/,
                                 const Progress& progress) const {
  Estimate estimate{.per_item = std::vector<double>(data.rows()), .method = "closed form"};
  infer_tiles(*this, data, progress,
              [&](const ComponentPosterior& /*posterior*/, const Lanes& log_density,
                  const Tile& /*patches*/, int first, int rows) {
                for (int lane = 0; lane < rows; ++lane) {
                  estimate.per_item[first + lane] =
                      log_density[lane] + coordinates_->log_determinant;
                }
              });
  return estimate;
}

std::unique_ptr<Energy> Mixture::joint_energy() const {
  return std::make_unique<MixtureEnergy>(*this);
}

std::vector<GaussiansOnBasis> Mixture::shared_bases() const {
  std::vector<GaussiansOnBasis> bases;
  for (const Component& component : components_) {
    Matrix variances = component.psi;
    multiply_values(variances.values(), component.psi.values());
    // Between the mean of τ, which heavy tails make infinite, and the mean of 1/τ, which is 1.
    for (int j = 0; j < groups_each(); ++j) scale(variances.row(j), 1 + 1 / component.nu[j]);
    for (float& value : variances.values()) value = std::max(value - added_variance_, 0.0F);
    bases.push_back({product(component.phi, transpose(coordinates_->to_whitened)),
                     std::move(variances), component.weights});
  }
  return bases;
}

std::vector<LatentBlock> Mixture::latents() const {
  return {{"c", "The coefficients of the likeliest component, over their usual size", 0,
           dimension(), -3, 3},
          {"d", "The probability of each of its groups", dimension(), groups_each()},
          {"k", "The probability of each component", dimension() + groups_each(), size()}};
}

int Mixture::chosen_component(std::span<const float> code) const {
  const std::span<const float> memberships = code.subspan(dimension() + groups_each());
  return std::ranges::max_element(memberships) - memberships.begin();
}

Matrix Mixture::encode(const Matrix& data, Encoding /*encoding*/, const Progress& progress) const {
  const int length = dimension();
  Matrix codes(data.rows(), length + groups_each() + size());
  const auto visit = [&](const ComponentPosterior& posterior, const Lanes& /*log_density*/,
                         const Tile& patches, int first, int rows) {
    const Matrix memberships = posterior.memberships().transposed();
    codes.set_block(first, length + groups_each(), memberships.row_range(0, rows));
    std::map<int, std::vector<int>> lanes_of;
    for (int lane = 0; lane < rows; ++lane) {
      lanes_of[chosen_component(codes.row(first + lane))].push_back(lane);
    }
    GroupPosterior groups(length, groups_each());
    Tile amplitudes = make_tile(length);
    for (const auto& [k, members] : lanes_of) {
      groups.infer(components_[k], patches);
      multiply_tile(transpose(components_[k].psi), lanes(groups.probabilities), lanes(amplitudes));
      for (const int lane : members) {
        const std::span<float> code = codes.row(first + lane);
        for (int i = 0; i < length; ++i)
          code[i] = groups.coefficients(i, lane) / amplitudes(i, lane);
        for (int j = 0; j < groups_each(); ++j) code[length + j] = groups.probabilities(j, lane);
      }
    }
  };
  infer_tiles(*this, data, progress, visit);
  return codes;
}

Matrix Mixture::decode(const Matrix& codes, const Matrix& /*data*/) const {
  Matrix patches(codes.rows(), dimension());
  for (int n = 0; n < codes.rows(); ++n) {
    const Component& component = components_[chosen_component(codes.row(n))];
    Matrix coefficients = product(codes.block(n, dimension(), 1, groups_each()), component.psi);
    multiply_values(coefficients.values(), codes.row(n).first(dimension()));
    patches.set_block(n, 0, product(coefficients, component.phi));
  }
  return product(patches, transpose(coordinates_->to_whitened));
}

}  // namespace patchscope::bilinear_mixture
