#include "core/analysis/groups/filter_map.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/analysis/filters/activations.h"
#include "core/analysis/filters/order.h"
#include "core/analysis/groups/coupling.h"
#include "core/numeric/eigen.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kMapNeighbours = 10;
constexpr int kFreshSteps = 400;
constexpr int kFollowingSteps = 60;

struct Spring {
  int a;
  int b;
  float strength;
};

/// A vector's springs sum to 1. They count only what exceeds the next strongest coupling, since
/// contrast couples every pair a little.
std::vector<Spring> springs_of(const Matrix& coupling) {
  std::vector<Spring> springs;
  for (int a = 0; a < coupling.rows(); ++a) {
    std::vector<float> row(coupling.row(a).begin(), coupling.row(a).end());
    row[a] = 0;
    std::vector<int> near = strongest(row, kMapNeighbours + 1);
    const float floor = near.size() > kMapNeighbours ? 0.99F * std::abs(row[near.back()]) : 0;
    float sum = 0;
    for (const int b : near) sum += std::abs(row[b]) - floor;
    for (const int b : near) springs.push_back({a, b, (std::abs(row[b]) - floor) / sum});
  }
  return springs;
}

/// The clustered order along a sunflower's radii and a circle's angle: no two points coincide.
Matrix starting_map(const Matrix& coupling) {
  const std::vector<int> order = cluster_coupling(coupling).order;
  Matrix points(coupling.rows(), 2);
  for (int place = 0; place < points.rows(); ++place) {
    const double angle = 2 * std::numbers::pi * place / points.rows();
    const double radius = 0.5 + std::fmod(place * std::numbers::phi, 1.0);
    points(order[place], 0) = static_cast<float>(radius * std::cos(angle));
    points(order[place], 1) = static_cast<float>(radius * std::sin(angle));
  }
  return points;
}

using Plane = Eigen::Array<float, Eigen::Dynamic, 2>;

Plane repulsion(const Plane& points) {
  Plane force(points.rows(), 2);
  Eigen::ArrayXf dx, dy, kernel;
  float total = 0;
  for (int i = 0; i < points.rows(); ++i) {
    dx = points(i, 0) - points.col(0);
    dy = points(i, 1) - points.col(1);
    kernel = (1 + dx.square() + dy.square()).inverse();
    total += kernel.sum() - 1;
    force(i, 0) = (kernel.square() * dx).sum();
    force(i, 1) = (kernel.square() * dy).sum();
  }
  return force * (static_cast<float>(points.rows()) / std::max(total, 1e-6F));
}

}  // namespace

Matrix filter_map(const Matrix& coupling, const Matrix& previous, const Progress& progress) {
  const std::vector<Spring> springs = springs_of(coupling);
  const bool fresh = previous.rows() != coupling.rows();
  const int steps = fresh ? kFreshSteps : kFollowingSteps;
  const Matrix start = fresh ? starting_map(coupling) : previous;
  Plane points = as_eigen(start);
  Plane velocity = Plane::Zero(points.rows(), 2);
  // A weak pull to the centre keeps uncoupled vectors from drifting away.
  const float gravity = 0.1F / static_cast<float>(std::max(1, coupling.rows()));
  for (int step = 0; step < steps; ++step) {
    const float exaggeration = fresh && step < steps / 4 ? 3 : 1;
    Plane force = repulsion(points) - gravity * points;
    for (const auto& [a, b, strength] : springs) {
      const Eigen::Array<float, 1, 2> gap = points.row(b) - points.row(a);
      const float pull = 0.5F * exaggeration * strength / (1 + gap.square().sum());
      force.row(a) += pull * gap;
      force.row(b) -= pull * gap;
    }
    velocity = 0.8F * velocity + force / exaggeration;
    points += velocity;
    progress.report(static_cast<double>(step + 1) / steps);
  }
  return from_eigen(points.matrix());
}

std::vector<int> snap_to_grid(const Matrix& points, int side) {
  if (points.empty()) return {};
  Plane places = as_eigen(points);
  places.rowwise() -= places.colwise().minCoeff().eval();
  places.rowwise() *=
      (static_cast<float>(side - 1) / places.colwise().maxCoeff().max(1e-6F)).eval();

  std::vector<int> cells(points.rows());
  std::vector<bool> taken(static_cast<std::size_t>(side) * side);
  // The rim goes first, since a crowded point there has the least room to give way.
  for (const int point : descending_order(row_norms(points))) {
    float nearest = std::numeric_limits<float>::infinity();
    for (int cell = 0; cell < side * side; ++cell) {
      const int row = cell / side;
      const float dx = places(point, 0) - static_cast<float>(cell % side);
      const float dy = places(point, 1) - static_cast<float>(row);
      if (taken[cell] || dx * dx + dy * dy >= nearest) continue;
      nearest = dx * dx + dy * dy;
      cells[point] = cell;
    }
    taken[cells[point]] = true;
  }
  return cells;
}

}  // namespace patchscope
