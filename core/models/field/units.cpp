#include "core/models/field/units.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope::field {
namespace {

/// Threads take bands of at least this many rows of windows.
constexpr int kBandRows = 16;

Extent window_places(const Planes& image, int side) {
  return {image.extent.rows - side + 1, image.extent.columns - side + 1};
}

/// Runs the units over the windows of an image, a tile at a time.
class TilePass {
  const Parameters& p_;
  const Planes& image_;

 public:
  TilePass(const Parameters& parameters, const Planes& image)
      : p_(parameters),
        image_(image),
        windows(make_tile(p_.window().size() + 1)),
        responses(make_tile(p_.filters.rows())),
        means(make_tile(p_.mean_units())),
        squares(make_tile(p_.pools.cols())),
        gates(make_tile(p_.pools.rows())),
        precisions_(make_tile(p_.pools.cols())) {
    const int channels = p_.crop.channels;
    for (int row = 0; row < p_.window().size(); ++row) {
      const int pixel = row / channels;
      taps_.push_back({row, row % channels * image.values.cols() +
                                pixel / p_.side * image.extent.columns + pixel % p_.side});
    }
    // Column by column, so that an addition seldom waits for the one before it.
    taps_downward_ = taps_;
    std::ranges::stable_sort(taps_downward_, {},
                             [&](const Tap& tap) { return tap.row / channels % p_.side; });
  }

  Extent positions() const { return window_places(image_, p_.side); }

  /// Fills `windows` and `responses` for the positions from `first`, and returns their number.
  int respond(int first, int end) {
    const int across = positions().columns;
    const int count = std::min(kLanes, end - first);
    segments_.clear();
    for (int lane = 0; lane < count; lane += segments_.back().count) {
      const auto [y, x] = std::div(first + lane, across);
      segments_.push_back(
          {y * image_.extent.columns + x, lane, std::min(across - x, count - lane)});
    }
    gather_windows(image_.values.data(), taps_, segments_, windows);
    multiply_tile(p_.filters, windows.data(), responses.data());
    return count;
  }

  /// Fills `squares`, and `gates` with the covariance units' inputs.
  void pool() {
    std::ranges::copy(covariance_responses(), squares.data());
    multiply_values(squares.values(), covariance_responses());
    scale(squares.values(), -0.5F);
    for (int unit = 0; unit < gates.rows(); ++unit) {
      std::ranges::fill(gates.row(unit), p_.covariance_bias[unit]);
    }
    multiply_add_tile(p_.pools, squares.data(), gates.data());
  }

  /// Leaves the units' probabilities in `means` and `gates`, and −∂E/∂response in `responses`.
  void activate() {
    activate_mean_units(p_, responses, means);
    pool();
    logistic(gates.values());
    multiply_tile(transpose(p_.pools), gates.data(), precisions_.data());
    scale(precisions_.values(), -1);
    multiply_values(covariance_responses(), precisions_.values());
  }

  /// `force` has the image's extent.
  void add_force(Planes& force) {
    multiply_tile(transpose(p_.filters), responses.data(), windows.data());
    scatter_windows(windows, taps_downward_, segments_, force.values.data());
  }

  Tile windows;
  Tile responses;
  Tile means;
  Tile squares;  ///< −½y²
  Tile gates;

 private:
  std::span<float> covariance_responses() { return responses.values().subspan(means.size()); }

  Tile precisions_;
  std::vector<Tap> taps_;
  std::vector<Tap> taps_downward_;
  std::vector<Segment> segments_;
};

double softplus_of(double input) {
  return std::max(input, 0.0) + std::log1p(std::exp(-std::abs(input)));
}

/// Adds what lies past the torus's edges back onto it.
Matrix folded(const Planes& planes, Extent torus) {
  Matrix result(planes.values.rows(), torus.area());
  for (int c = 0; c < result.rows(); ++c) {
    for (int y = 0; y < planes.extent.rows; ++y) {
      const auto from =
          planes.values.row(c).subspan(y * planes.extent.columns, planes.extent.columns);
      const auto to = result.row(c).subspan(y % torus.rows * torus.columns, torus.columns);
      add_scaled(to, from.first(torus.columns));
      for (int x = torus.columns; x < planes.extent.columns; ++x) to[x - torus.columns] += from[x];
    }
  }
  return result;
}

}  // namespace

Planes::Planes(Extent extent, int channels)
    : extent(extent), values(channels, extent.area() + kSlack) {}

Planes Planes::of_crop(std::span<const float> crop, const PatchShape& shape) {
  Planes planes({shape.height, shape.width}, shape.channels);
  for (int c = 0; c < shape.channels; ++c) {
    for (int i = 0; i < planes.extent.area(); ++i) {
      planes.values(c, i) = crop[i * shape.channels + c];
    }
  }
  return planes;
}

Planes Planes::of_chain(const ImageChain& chain, int side) {
  const PatchShape& torus = chain.torus;
  const int repeated = chain.seamless ? side - 1 : 0;
  Planes planes({torus.height + repeated, torus.width + repeated}, torus.channels);
  for (int c = 0; c < torus.channels; ++c) {
    float* to = planes.values.row(c).data();
    for (int y = 0; y < planes.extent.rows; ++y) {
      const float* from = &chain.position.row(c)[y % torus.height * torus.width];
      to = std::copy_n(from, repeated, std::copy_n(from, torus.width, to));
    }
  }
  return planes;
}

Matrix force_of_units(const Parameters& parameters, const ImageChain& chain,
                      const Progress& progress) {
  const Planes image = Planes::of_chain(chain, parameters.side);
  const Extent places = window_places(image, parameters.side);
  Planes force(image.extent, chain.torus.channels);
  // A band writes into the next one but never further, so every other band can run at once.
  const int least_rows = std::max(kBandRows, parameters.side + kSlack / image.extent.columns);
  const int bands = std::max(1, places.rows / least_rows);
  for (const int parity : {0, 1}) {
    parallel_for((bands + 1 - parity) / 2, [&](int index, int /*worker*/) {
      progress.check();
      const std::int64_t band = 2 * index + parity;
      const int end = static_cast<int>((band + 1) * places.rows / bands) * places.columns;
      TilePass pass(parameters, image);
      for (int first = static_cast<int>(band * places.rows / bands) * places.columns; first < end;
           first += kLanes) {
        pass.respond(first, end);
        pass.activate();
        pass.add_force(force);
      }
    });
  }
  return folded(force, {chain.torus.height, chain.torus.width});
}

double energy_of_units(const Parameters& parameters, const Planes& image) {
  TilePass pass(parameters, image);
  double energy = 0;
  for (int first = 0; first < pass.positions().area(); first += kLanes) {
    const int count = pass.respond(first, pass.positions().area());
    pass.pool();
    for (int unit = 0; unit < parameters.mean_units(); ++unit) {
      for (const double u : pass.responses.row(unit).first(count)) {
        energy += (parameters.slope[unit] + parameters.curvature[unit] * u / 2) * u -
                  softplus_of(u + parameters.mean_bias[unit]);
      }
    }
    for (int unit = 0; unit < pass.gates.rows(); ++unit) {
      for (const double input : pass.gates.row(unit).first(count)) energy -= softplus_of(input);
    }
  }
  return energy;
}

Statistics::Statistics(const Parameters& parameters)
    : filters(parameters.filters.rows(), parameters.filters.cols()),
      pools(parameters.pools.rows(), parameters.pools.cols()),
      mean_units(parameters.mean_units()),
      variances(parameters.mean_units()),
      covariance_units(parameters.pools.rows()) {}

void Statistics::add(const Parameters& parameters, const Planes& image) {
  TilePass pass(parameters, image);
  // Sums by lane, which are added up once at the end.
  Tile on = make_tile(pass.means.rows());
  Tile on_squared = on;
  Tile open = make_tile(pass.gates.rows());
  const int positions = pass.positions().area();
  for (int first = 0; first < positions; first += kLanes) {
    const int count = pass.respond(first, positions);
    pass.activate();
    for (Tile* tile : {&pass.responses, &pass.means, &pass.gates}) {
      for (int row = 0; row < tile->rows() && count < kLanes; ++row) {
        std::ranges::fill(tile->row(row).subspan(count), 0);
      }
    }
    multiply(pass.responses, transpose(Operand(pass.windows).row_range(0, filters.cols())), filters,
             1, 1);
    multiply(pass.gates, transpose(pass.squares), pools, 1, 1);
    add_scaled(open.values(), pass.gates.values());
    add_scaled(on.values(), pass.means.values());
    multiply_values(pass.means.values(), pass.means.values());
    add_scaled(on_squared.values(), pass.means.values());
  }
  add_scaled(mean_units, row_means(on), kLanes);
  add_scaled(variances, row_means(on), kLanes);
  add_scaled(variances, row_means(on_squared), -kLanes);
  add_scaled(covariance_units, row_means(open), kLanes);
  windows += positions;
}

void Statistics::add_means(const Statistics& other, float weight) {
  weight /= static_cast<float>(other.windows);
  add_scaled(filters.values(), other.filters.values(), weight);
  add_scaled(pools.values(), other.pools.values(), weight);
  add_scaled(mean_units, other.mean_units, weight);
  add_scaled(variances, other.variances, weight);
  add_scaled(covariance_units, other.covariance_units, weight);
}

}  // namespace patchscope::field
