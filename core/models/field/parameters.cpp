#include "core/models/field/parameters.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/numeric/vector_math.h"

namespace patchscope::field {

Record Parameters::record() const {
  Record record{.vectors = {{"bm", mean_bias},
                            {"rho", slope},
                            {"kappa", curvature},
                            {"bc", covariance_bias},
                            {"bv", pixel_bias}}};
  record.attributes.set("height", crop.height).set("width", crop.width);
  record.matrices["P"] = pools;
  const auto add = [&](const std::string& name, Matrix values, std::vector<int> axes) {
    axes.insert(axes.begin(), values.rows());
    record.shapes[name] = std::move(axes);
    record.matrices[name] = std::move(values);
  };
  add("W", filters.row_range(0, mean_units()), {side, side, crop.channels});
  add("C", filters.row_range(mean_units(), pools.cols()), {side, side, crop.channels});
  add("cepstrum", cepstrum, {2 * reach + 1, 2 * reach + 1});
  add("autocovariance", autocovariance, {2 * crop.height - 1, 2 * crop.width - 1});
  return record;
}

Parameters Parameters::from(const Record& record) {
  constexpr int kLongestSide = 4096;
  const auto root = [](int area) { return static_cast<int>(std::lround(std::sqrt(area))); };
  Parameters p{.crop = {static_cast<int>(record.number("height", 1, kLongestSide)),
                        static_cast<int>(record.number("width", 1, kLongestSide))},
               .pixel_bias = record.vector("bv")};
  const int channels = p.crop.channels = static_cast<int>(p.pixel_bias.size());
  if (channels != 1 && channels != 3) throw InputError("bv should have 1 or 3 entries.");
  p.side = root(record.matrix("W").cols() / channels);
  const Matrix& w = record.matrix("W", Record::kAny, p.window().size());
  const Matrix& c = record.matrix("C", Record::kAny, p.window().size());
  p.pools = record.matrix("P", Record::kAny, c.rows());
  if (w.empty() || p.pools.empty()) throw InputError("W, C and P should not be empty.");
  if (p.side < 2 || p.side > std::min(p.crop.height, p.crop.width)) {
    throw InputError("The filters' side should be from 2 to that of the model's crops.");
  }
  p.filters = Matrix(w.rows() + c.rows(), w.cols());
  p.filters.set_block(0, 0, w);
  p.filters.set_block(w.rows(), 0, c);
  p.mean_bias = record.vector("bm", w.rows());
  p.slope = record.vector("rho", w.rows());
  p.curvature = record.vector("kappa", w.rows());
  p.covariance_bias = record.vector("bc", p.pools.rows());
  if (std::ranges::min(p.pools.values()) < 0 || std::ranges::min(p.curvature) < 0) {
    throw InputError("P and kappa should have no negative entry.");
  }
  p.reach = root(record.matrix("cepstrum").cols()) / 2;
  p.cepstrum = record.matrix("cepstrum", channels, (2 * p.reach + 1) * (2 * p.reach + 1));
  p.autocovariance =
      record.matrix("autocovariance", channels, (2 * p.crop.height - 1) * (2 * p.crop.width - 1));
  return p;
}

void Parameters::move_toward(const Parameters& other, float fraction) {
  const auto blend = [fraction](std::span<float> own, std::span<const float> target) {
    std::ranges::transform(own, target, own.begin(), [fraction](float from, float to) {
      return from + fraction * (to - from);
    });
  };
  for (const auto array : {&Parameters::filters, &Parameters::pools, &Parameters::cepstrum}) {
    blend((this->*array).values(), (other.*array).values());
  }
  for (const auto array : {&Parameters::mean_bias, &Parameters::slope, &Parameters::curvature,
                           &Parameters::covariance_bias, &Parameters::pixel_bias}) {
    blend(this->*array, other.*array);
  }
}

bool Parameters::finite() const {
  return std::ranges::all_of(
      std::initializer_list<std::span<const float>>{filters.values(), pools.values(), mean_bias,
                                                    slope, curvature, covariance_bias, pixel_bias,
                                                    cepstrum.values()},
      all_finite);
}

}  // namespace patchscope::field
