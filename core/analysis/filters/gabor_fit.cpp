#include <Eigen/Cholesky>
#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>

#include "core/analysis/filters/gabor.h"
#include "core/analysis/filters/spectrum.h"
#include "core/numeric/eigen.h"
#include "core/numeric/parallel.h"

namespace patchscope {
namespace {

constexpr float kHalfTurn = std::numbers::pi_v<float>;
constexpr float kTurn = 2 * kHalfTurn;
constexpr int kMostSteps = 40;
constexpr float kSureQuality = 0.85F;

/// kCycles is frequency · width. It and the lengths are logarithms, so that every bound is a box.
/// The carrier is kEven · cos + kOdd · sin, which is linear where a phase would not be.
enum Parameter { kX, kY, kAngle, kFrequency, kCycles, kLength, kEven, kOdd, kOffset, kParameters };
using Point = Eigen::Matrix<float, kParameters, 1>;
using Curvature = Eigen::Matrix<float, kParameters, kParameters>;
using Pixels = Eigen::ArrayXf;

/// Levenberg–Marquardt within bounds, on one grey picture.
class GaborSolver {
 public:
  GaborSolver(const Pixels& target, const PatchShape& shape)
      : target_(target), shape_(shape), x_(target.size()), y_(target.size()) {
    for (int pixel = 0; pixel < target.size(); ++pixel) {
      const int row = pixel / shape.width;
      x_[pixel] = static_cast<float>(pixel % shape.width);
      y_[pixel] = static_cast<float>(row);
    }
    const auto side = static_cast<float>(std::max(shape.width, shape.height));
    low_.fill(-1e3F);
    high_.fill(1e3F);
    low_.head<2>().fill(-1);
    high_.head<2>() << static_cast<float>(shape.width), static_cast<float>(shape.height);
    low_.segment<3>(kFrequency) << std::log(0.4F / side), std::log(GaborFit::kFewestCycles),
        std::log(0.4F);
    high_.segment<3>(kFrequency) << std::log(0.71F), std::log(side / 4), std::log(side);
  }

  /// The carrier from the spectrum's peak. The envelope from the moments of |picture|^`power`: a
  /// high power looks at the strongest lobe alone.
  Point start(float power) {
    Point p = Point::Zero();
    std::tie(p[kAngle], p[kFrequency]) = spectral_peak();
    Pixels weight = (target_.abs() / target_.abs().maxCoeff()).pow(power);
    weight /= weight.sum();
    p[kX] = (weight * x_).sum();
    p[kY] = (weight * y_).sum();
    residual(p);
    const auto log_deviation = [&](const Pixels& axis) {
      return 0.5F * std::log(0.25F + std::min(power, 4.0F) * (weight * axis.square()).sum());
    };
    p[kCycles] = log_deviation(u_) + p[kFrequency];
    p[kLength] = log_deviation(v_);
    p = p.cwiseMax(low_).cwiseMin(high_);
    residual(p);
    p[kEven] = (even_ * target_).sum() / (even_.square().sum() + 1e-3F);
    p[kOdd] = (odd_ * target_).sum() / (odd_.square().sum() + 1e-3F);
    return p;
  }

  /// Improves `p`, and returns its squared error.
  float refine(Point& p) {
    float error = residual(p);
    float damping = 1e-2F;
    linearise(p);
    for (int step = 0; step < kMostSteps && damping < 1e4F; ++step) {
      Curvature damped = curvature_;
      damped.diagonal().array() += damping * (curvature_.diagonal().array() + 1e-4F);
      const Point trial = (p + damped.llt().solve(descent_)).cwiseMax(low_).cwiseMin(high_);
      const float gain = error - residual(trial);
      if (gain > 0) {
        p = trial;
        error -= gain;
        if (gain < 2e-5F) break;
        damping /= 4;
        linearise(p);
      } else {
        damping *= 8;
      }
    }
    return error;
  }

 private:
  /// The angle and the logarithm of the frequency.
  std::pair<float, float> spectral_peak() const {
    const int size = 2 * std::max(shape_.width, shape_.height);
    const Matrix spectrum =
        amplitude_spectrum({target_.data(), static_cast<std::size_t>(target_.size())},
                           {.height = shape_.height, .width = shape_.width, .channels = 1}, size);
    const auto peak =
        static_cast<int>(std::ranges::max_element(spectrum.values()) - spectrum.values().begin());
    const int right = peak % size - size / 2;
    const int down = peak / size - size / 2;
    return {std::atan2(right, down), std::log(std::max(1.0, std::hypot(right, down)) / size)};
  }

  float residual(const Point& p) {
    const float sine = std::sin(p[kAngle]);
    const float cosine = std::cos(p[kAngle]);
    u_ = (x_ - p[kX]) * sine + (y_ - p[kY]) * cosine;
    v_ = (x_ - p[kX]) * cosine - (y_ - p[kY]) * sine;
    across_ = std::exp(2 * (p[kFrequency] - p[kCycles]));
    along_ = std::exp(-2 * p[kLength]);
    wavenumber_ = kTurn * std::exp(p[kFrequency]);
    const Pixels envelope = (-0.5F * (across_ * u_.square() + along_ * v_.square())).exp();
    even_ = envelope * (wavenumber_ * u_).cos();
    odd_ = envelope * (wavenumber_ * u_).sin();
    residual_ = target_ - p[kEven] * even_ - p[kOdd] * odd_ - p[kOffset];
    return residual_.square().sum();
  }

  /// At the point that residual() saw last.
  void linearise(const Point& p) {
    const Pixels value = p[kEven] * even_ + p[kOdd] * odd_;
    const Pixels by_u = wavenumber_ * (p[kOdd] * even_ - p[kEven] * odd_) - across_ * u_ * value;
    const Pixels by_v = -along_ * v_ * value;
    const float sine = std::sin(p[kAngle]);
    const float cosine = std::cos(p[kAngle]);
    Eigen::Array<float, Eigen::Dynamic, kParameters> slope(target_.size(), kParameters);
    slope.col(kX) = -sine * by_u - cosine * by_v;
    slope.col(kY) = sine * by_v - cosine * by_u;
    slope.col(kAngle) = by_u * v_ - by_v * u_;
    slope.col(kFrequency) = by_u * u_;
    slope.col(kCycles) = across_ * u_.square() * value;
    slope.col(kLength) = -by_v * v_;
    slope.col(kEven) = even_;
    slope.col(kOdd) = odd_;
    slope.col(kOffset) = 1;
    for (int i = 0; i < kParameters; ++i) {
      descent_[i] = (slope.col(i) * residual_).sum();
      // A parameter that presses on its bound sits this step out, or it would stall the rest.
      if (descent_[i] < 0 ? p[i] <= low_[i] : p[i] >= high_[i]) {
        slope.col(i) = 0;
        descent_[i] = 0;
      }
      for (int j = 0; j <= i; ++j) {
        curvature_(i, j) = curvature_(j, i) = (slope.col(i) * slope.col(j)).sum();
      }
    }
  }

  Pixels target_;
  PatchShape shape_;
  Pixels x_, y_, u_, v_, even_, odd_, residual_;
  float across_ = 0;
  float along_ = 0;
  float wavenumber_ = 0;
  Point low_, high_, descent_;
  Curvature curvature_;
};

/// The first principal direction of (pixels, channels), signed so that its sum is positive.
Eigen::VectorXf main_colour(const RowMajor& pixels) {
  Eigen::MatrixXf power = pixels.transpose().lazyProduct(pixels);
  for (int squaring = 0; squaring < 8; ++squaring) {
    power /= power.trace();
    power = power.lazyProduct(power).eval();
  }
  int strongest = 0;
  power.diagonal().maxCoeff(&strongest);
  const Eigen::VectorXf colour = power.col(strongest).normalized();
  return colour.sum() < 0 ? -colour : colour;
}

Gabor as_gabor(const Point& p) {
  // Half a turn leaves the stripes as they are, and reverses u.
  const float half_turns = std::floor(p[kAngle] / kHalfTurn);
  const float odd = std::fmod(half_turns, 2.0F) == 0 ? p[kOdd] : -p[kOdd];
  return {.x = p[kX],
          .y = p[kY],
          .orientation = p[kAngle] - half_turns * kHalfTurn,
          .frequency = std::exp(p[kFrequency]),
          .phase = std::atan2(-odd, p[kEven]),
          .width = std::exp(p[kCycles] - p[kFrequency]),
          .length = std::exp(p[kLength]),
          .amplitude = std::hypot(p[kEven], odd)};
}

void locate(GaborFit& fit, const PatchShape& shape) {
  Eigen::Vector3f moments(0, 0, 1e-20F);
  for (int row = 0; row < shape.height; ++row) {
    for (int column = 0; column < shape.width; ++column) {
      const Eigen::Vector3f place = Eigen::Vector3i(column, row, 1).cast<float>();
      const float envelope = fit.envelope(place.x(), place.y());
      moments += envelope * envelope * place;
    }
  }
  fit.position_x = moments.x() / moments.z();
  fit.position_y = moments.y() / moments.z();
}

}  // namespace

GaborFit fit_gabor(std::span<const float> picture, const PatchShape& shape) {
  GaborFit fit;
  fit.amplitude = 0;
  fit.colour.assign(shape.channels, 1 / std::sqrt(static_cast<float>(shape.channels)));
  if (std::min(shape.width, shape.height) < GaborFit::kSmallestSide) return fit;

  const Eigen::Map<const RowMajor> pixels(picture.data(), shape.height * shape.width,
                                          shape.channels);
  const Eigen::RowVectorXf mean = pixels.colwise().mean();
  RowMajor centred = pixels.rowwise() - mean;
  const float norm = centred.norm();
  if (!std::isfinite(norm) || norm <= 1e-4F * pixels.norm()) return fit;
  centred /= norm;
  const Eigen::VectorXf colour = main_colour(centred);
  const Pixels grey = centred.lazyProduct(colour);

  GaborSolver solver(grey, shape);
  Point best = Point::Zero();
  for (const float power : {2.0F, 12.0F}) {
    Point p = solver.start(power);
    const float quality = grey.square().sum() - solver.refine(p);
    if (quality > fit.quality) {
      fit.quality = std::min(quality, 1.0F);
      best = p;
    }
    if (fit.quality >= kSureQuality) break;
  }
  static_cast<Gabor&>(fit) = as_gabor(best);
  locate(fit, shape);
  fit.cycles = fit.frequency * static_cast<float>(std::max(shape.width, shape.height));
  fit.amplitude *= norm;
  fit.offset = best[kOffset] * norm + mean.dot(colour);
  fit.colour.assign(colour.begin(), colour.end());
  return fit;
}

std::vector<GaborFit> fit_gabors(const Matrix& pictures, const PatchShape& shape,
                                 const Progress& progress) {
  std::vector<GaborFit> fits(pictures.rows());
  std::atomic<int> done = 0;
  parallel_for(pictures.rows(), [&](int index, int /*worker*/) {
    fits[index] = fit_gabor(pictures.row(index), shape);
    progress.report(static_cast<double>(++done) / pictures.rows());
  });
  return fits;
}

}  // namespace patchscope
