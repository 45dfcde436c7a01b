#include "core/analysis/features/patch_coder.h"

#include "core/models/capabilities.h"
#include "core/numeric/parallel.h"
#include "core/numeric/tile.h"
#include "core/numeric/vector_math.h"

namespace patchscope {

PatchCoder::PatchCoder(const FeatureMap& map)
    : model_(map.model), preprocess_(map.preprocess), options_(map.options) {
  if (map.options.encoding == "rectified") rectifier_.emplace(*model_, map.options.threshold);
}

Matrix PatchCoder::operator()(Matrix raw, const Progress& progress) const {
  return encode(whiten(std::move(raw)), progress);
}

Matrix PatchCoder::encode(Matrix whitened, const Progress& progress) const {
  if (rectifier_) return (*rectifier_)(std::move(whitened));
  if (options_.encoding == "variational") {
    return model_->as<VariationalEncoder>().variational_codes(whitened, options_.sigma, progress);
  }
  const Encoding encoding = options_.encoding == "mode" ? Encoding::mode : Encoding::mean;
  return model_->as<Encoder>().encode(whitened, encoding, progress);
}

/// In tiles, whose lanes all round alike. A general product rounds a row according to its place,
/// and a search or a Markov chain can magnify that.
Matrix PatchCoder::whiten(Matrix raw) const {
  if (preprocess_->pixelwise) return preprocess_->apply(raw);
  Matrix centred = preprocess_->prepare(std::move(raw));
  for (int r = 0; r < centred.rows(); ++r) add_scaled(centred.row(r), preprocess_->mean, -1);
  Matrix whitened(centred.rows(), preprocess_->dimension());
  parallel_for(tile_count(centred.rows()), [&](int index, int /*worker*/) {
    Tile pixels = make_tile(centred.cols());
    Tile components = make_tile(whitened.cols());
    load_tile(centred, index * kLanes, pixels);
    multiply_tile(preprocess_->whiten, pixels.data(), components.data());
    store_tile(components, index * kLanes, whitened);
  });
  return whitened;
}

}  // namespace patchscope
