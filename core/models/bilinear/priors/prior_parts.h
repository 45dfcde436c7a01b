#pragma once

#include <functional>

#include "core/models/bilinear/priors/prior.h"

// What several priors' files share.

namespace patchscope::bilinear {

/// A live control of a prior's shape, which is 1 for the paper's prior. Learning would cancel a
/// change of scale.
Setting shape_setting(std::string key, std::string label, double low, double high, std::string help,
                      bool (*applies)(const Settings&));
/// `model.spread`, which the log-normal priors share.
Setting spread_setting();
/// The attribute `name` of /model, or 1 without it. Throws InputError.
float read_shape(const Record& record, const std::string& name);

/// (size, count) independent draws.
Matrix draw_each(int size, int count, const std::function<float()>& draw);
/// For each row, the logarithm of its mean.
std::vector<float> log_row_means(const Matrix& values);

PriorCurve tabulate(std::string variable, double from, double to,
                    const std::function<double(double)>& density);
double normal_density(double x, double mean, double deviation);
/// The density of a log d that is picked at random from normal ones with these deviations.
PriorCurve lognormal_curve(const std::vector<float>& deviations);

}  // namespace patchscope::bilinear
