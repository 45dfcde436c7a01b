#include "core/models/mcrbm/mcrbm_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/models/undirected/tile_math.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

double mean_of(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

std::optional<LearnedContrast> read_contrast(const Record& record, int dimension) {
  if (!record.matrices.contains("contrast")) return std::nullopt;
  Matrix axes(0, dimension);
  if (record.matrices.contains("colour_axes")) {
    axes = record.matrix("colour_axes", dimension).transposed();
    Matrix overlaps = Matrix::identity(axes.rows(), axes.rows());
    multiply(axes, transpose(axes), overlaps, 1, -1);
    if (axes.rows() >= dimension || norm(overlaps.values()) > 1e-3) {
      throw InputError("colour_axes should have orthonormal columns, and fewer columns than rows.");
    }
  }
  const Matrix& components = record.matrix("contrast", Record::kAny, 3 + 2 * axes.rows());
  if (!DiagonalMixture::is_valid(components)) {
    throw InputError("contrast should have weights that sum to 1, and deviations above 0.");
  }
  return LearnedContrast(DiagonalMixture(components), std::move(axes));
}

}  // namespace

ModelPtr McrbmModel::load(const RbmVariant& variant, const Record& record) {
  const auto read_row = [&](const std::string& name, int size) {
    return Matrix(1, size, record.vector(name, size));
  };
  const Matrix& first_bank = record.matrix(variant.has_covariance_units ? "C" : "W");
  if (first_bank.empty()) throw InputError("The model has no filters.");
  const int dimension = first_bank.rows();
  Parameters arrays(Mcrbm::kArrays);
  arrays[Mcrbm::kC] = arrays[Mcrbm::kW] = Matrix(0, dimension);
  if (variant.has_covariance_units) {
    arrays[Mcrbm::kC] = first_bank.transposed();
    arrays[Mcrbm::kP] = record.matrix("P", first_bank.cols()).transposed();
    arrays[Mcrbm::kBc] = read_row("bc", arrays[Mcrbm::kP].rows());
    if (arrays[Mcrbm::kP].empty()) throw InputError("P has no columns.");
    if (std::ranges::min(arrays[Mcrbm::kP].values()) < 0) {
      throw InputError("P has entries below 0. It is stored as the negative of the paper's P.");
    }
  }
  if (variant.has_mean_units) {
    arrays[Mcrbm::kW] = record.matrix("W", dimension).transposed();
    arrays[Mcrbm::kBm] = read_row("bm", arrays[Mcrbm::kW].rows());
  }
  arrays[Mcrbm::kBv] = read_row("bv", dimension);
  const double sigma = record.attributes.number("sigma");
  if (!(sigma >= 1e-6 && sigma <= 1e6)) throw InputError("sigma must lie between 1e-6 and 1e6.");
  arrays[Mcrbm::kSigma] = Matrix(1, 1, static_cast<float>(sigma));
  std::int64_t columns = 0;
  if (variant.has_covariance_units && record.attributes.contains("sheet_columns")) {
    columns = record.attributes.integer("sheet_columns");
    if (columns < 1 || first_bank.cols() % columns != 0) {
      throw InputError("sheet_columns must divide the number of factors.");
    }
  }
  const float epsilon =
      record.attributes.contains("epsilon") ? record.number("epsilon", 1e-20, 1e20) : kPaperEpsilon;
  return std::make_shared<McrbmModel>(variant, std::move(arrays), columns,
                                      read_contrast(record, dimension), epsilon);
}

Record McrbmModel::record() const {
  Record record;
  const auto write_row = [&](const std::string& name, Mcrbm::Array which) {
    record.vectors[name].assign(array(which).values().begin(), array(which).values().end());
  };
  if (variant_.has_covariance_units) {
    record.matrices["C"] = array(Mcrbm::kC).transposed();
    record.matrices["P"] = array(Mcrbm::kP).transposed();
    write_row("bc", Mcrbm::kBc);
  }
  if (variant_.has_mean_units) {
    record.matrices["W"] = array(Mcrbm::kW).transposed();
    write_row("bm", Mcrbm::kBm);
  }
  write_row("bv", Mcrbm::kBv);
  record.attributes.set("sigma", static_cast<double>(sigma()));
  if (sheet_columns_ > 0) record.attributes.set("sheet_columns", sheet_columns_);
  if (epsilon_ != kPaperEpsilon) record.attributes.set("epsilon", static_cast<double>(epsilon_));
  if (contrast()) {
    record.matrices["contrast"] = contrast()->density().components();
    const Matrix& axes = contrast()->axes();
    if (!axes.empty()) record.matrices["colour_axes"] = axes.transposed();
    record.attributes.set("contrast", "learned");
  }
  return record;
}

std::unique_ptr<FreeEnergy> McrbmModel::free_energy() const {
  return std::make_unique<McrbmEnergy>(parameters(), epsilon_);
}

std::optional<double> McrbmModel::outer_radius() const {
  // The covariance units' term never falls with r, so ∂F/∂r ≥ r/σ² − ‖W h + b_v‖. Past the radius
  // where that is 0, the mass falls at least as fast as a Gaussian's. With h = ½ + s and |s| ≤ ½,
  // ‖W h + b_v‖ ≤ ‖W ½ + b_v‖ + ½ √(Σ |WᵀW|).
  constexpr double kTailDeviations = 6;
  const Matrix& w = array(Mcrbm::kW);
  Matrix centre = array(Mcrbm::kBv);
  for (int j = 0; j < w.rows(); ++j) add_scaled(centre.values(), w.row(j), 0.5F);
  const Matrix overlaps = product(w, transpose(w));
  double total = 0;
  for (const float overlap : overlaps.values()) total += std::abs(overlap);
  const double shift = sigma() * (norm(centre.values()) + std::sqrt(total) / 2);
  return sigma() * (shift / 2 + std::sqrt(shift * shift / 4 + dimension()) + kTailDeviations);
}

std::optional<float> McrbmModel::gaussian_width() const {
  if (contrast()) return std::nullopt;
  return sigma();
}

Matrix McrbmModel::mode_directions() const {
  // The model's mean with one mean unit on, or with all of them. The log of the mass there is
  // about the units' biases plus σ²‖mean drive‖²/2.
  Matrix states = Matrix::identity(mean_count() + 1, mean_count());
  std::ranges::fill(states.row(mean_count()), 1);
  Matrix drives = product(states, array(Mcrbm::kW));
  std::vector<double> log_masses;
  for (int i = 0; i < drives.rows(); ++i) {
    add_scaled(drives.row(i), array(Mcrbm::kBv).values());
    log_masses.push_back(dot(states.row(i), array(Mcrbm::kBm).values()) +
                         std::pow(sigma() * norm(drives.row(i)), 2) / 2);
  }
  std::vector<int> order(drives.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int i) { return log_masses[i]; });
  return drives.select_rows(order);
}

Summary McrbmModel::summary() const {
  std::string equation = contrast() ? "F(v) = g(contrast) − bᵛ·v" : "F(v) = ‖v‖²/2σ² − bᵛ·v";
  if (variant_.has_covariance_units) equation += " − Σ softplus(bᶜ − ½Pᵀy²)";
  if (variant_.has_mean_units) equation += " − Σ softplus(Wᵀv + bᵐ)";
  if (variant_.has_covariance_units) {
    equation +=
        epsilon_ == kPaperEpsilon ? ",  y = Cᵀv / √(‖v‖²/L + ½)" : ",  y = Cᵀv / √(‖v‖²/L + ε)";
  }
  const int size = variant_.has_covariance_units ? factor_count() : mean_count();
  return {variant_.title, equation, "Ranzato and Hinton 2010", size};
}

std::vector<FilterBank> McrbmModel::banks() const {
  std::vector<FilterBank> banks;
  if (factor_count() > 0) {
    banks.push_back(
        {"c", "C", "Covariance filters", BankRole::filter, array(Mcrbm::kC), sheet_columns_});
  }
  if (mean_count() > 0) {
    // W adds to the mean, so it is best seen as a part of the patch.
    banks.push_back({"w", "W", "Mean filters", BankRole::basis, array(Mcrbm::kW)});
  }
  return banks;
}

std::vector<Grouping> McrbmModel::groupings() const {
  if (factor_count() == 0) return {};
  return {{.id = "p",
           .symbol = "P",
           .title = "Pools",
           .meaning = "One covariance unit turns off when any of these filters responds strongly.",
           .weights = array(Mcrbm::kP)}};
}

std::optional<PriorCurve> McrbmModel::prior_curve() const {
  const bool gated = factor_count() > 0;
  const double length = mean_of(row_norms(array(gated ? Mcrbm::kC : Mcrbm::kW)));
  const double bias = mean_of(array(gated ? Mcrbm::kBc : Mcrbm::kBm).values());
  return expert_curve([&](double response) {
    // A whitened patch has ‖v‖²/L near 1, so that y² = (Cᵀv)² / (1 + ε).
    const double scaled = length * response;
    const double input = bias + (gated ? -scaled * scaled / (2 + 2 * epsilon_) : scaled);
    const double softplus = std::max(input, 0.0) + std::log1p(std::exp(-std::abs(input)));
    return response * response / (2 * sigma() * sigma()) - softplus;
  });
}

std::vector<LatentBlock> McrbmModel::latents() const {
  std::vector<LatentBlock> blocks;
  if (covariance_count() > 0) {
    blocks.push_back({"hᶜ", "Covariance units: on while the patch is smooth along their filters", 0,
                      covariance_count()});
  }
  if (mean_count() > 0) {
    blocks.push_back(
        {"hᵐ", "Mean units: each adds its filter to the mean", covariance_count(), mean_count()});
  }
  return blocks;
}

Matrix McrbmModel::encode(const Matrix& data, Encoding /*encoding*/,
                          const Progress& progress) const {
  constexpr int kRowsAtOnce = 16 * kLanes;
  Matrix codes(data.rows(), covariance_count() + mean_count());
  parallel_for((data.rows() + kRowsAtOnce - 1) / kRowsAtOnce, [&](int part, int /*worker*/) {
    McrbmEnergy energy(parameters(), epsilon_);
    Tile patches = make_tile(dimension());
    Tile colours;
    Tile units = make_tile(codes.cols());
    const int end = std::min(data.rows(), (part + 1) * kRowsAtOnce);
    for (int first = part * kRowsAtOnce; first < end; first += kLanes) {
      progress.report(static_cast<double>(first) / data.rows());
      load_tile(data, first, patches);
      if (contrast()) remove_axes(contrast()->axes(), patches, colours);
      energy.infer(patches);
      units.set_block(0, 0, energy.covariance_units());
      units.set_block(covariance_count(), 0, energy.mean_units());
      if (colour_count() > 0) {
        logistic(colours.values());
        units.set_block(covariance_count(), 0, colours.row_range(0, colour_count()));
      }
      store_tile(units, first, codes);
    }
  });
  return codes;
}

}  // namespace patchscope
