#include "core/analysis/patch/latents.h"

#include <cmath>

#include "core/models/capabilities.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope {

EncodedPatch encode_patch(const Model& model, Matrix patch, Encoding encoding,
                          const Progress& progress) {
  Matrix code = model.as<Encoder>().encode(patch, encoding, progress);
  return {.patch = std::move(patch), .code = std::move(code)};
}

Matrix decode_with_block(const Model& model, const EncodedPatch& held, const LatentBlock& block,
                         const Matrix& donors) {
  const std::vector<int> copies(donors.rows(), 0);
  Matrix codes = held.code.select_rows(copies);
  codes.set_block(0, block.first, donors.block(0, block.first, donors.rows(), block.count));
  return model.as<Encoder>().decode(codes, held.patch.select_rows(copies));
}

Matrix residual(const Matrix& patch, const Matrix& reconstruction) {
  Matrix rest = patch;
  add_scaled(rest.values(), reconstruction.values(), -1);
  return rest;
}

double share_explained(const Matrix& patch, const Matrix& reconstruction) {
  const double whole = norm(patch.values());
  return whole > 0 ? 1 - std::pow(norm(residual(patch, reconstruction).values()) / whole, 2) : 0;
}

Matrix spread_paint(const Matrix& paint, const Matrix& whiten, const Matrix& covariance) {
  return product(product(paint, transpose(whiten)), covariance);
}

}  // namespace patchscope
