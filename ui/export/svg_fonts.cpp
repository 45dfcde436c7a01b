#include "ui/export/svg_fonts.h"

#include <harfbuzz/hb-subset.h>

#include <QRawFont>
#include <QXmlStreamReader>
#include <array>
#include <memory>

namespace patchscope {
namespace {

template <typename T>
std::unique_ptr<T, void (*)(T*)> owned(T* object, void (*destroy)(T*)) {
  return {object, destroy};
}

/// The text in regular type, and then that in bold.
std::array<QString, 2> letters_used(const QByteArray& svg) {
  std::array<QString, 2> letters;
  QXmlStreamReader reader(svg);
  while (!reader.atEnd()) {
    if (reader.readNext() != QXmlStreamReader::StartElement || reader.name() != u"text") continue;
    const bool bold = reader.attributes().value("font-weight").toInt() > QFont::Normal;
    letters[bold] += reader.readElementText();
  }
  return letters;
}

/// A TrueType file.
QByteArray font_subset(const QRawFont& font, const QString& letters) {
  const auto tables = owned(hb_face_builder_create(), hb_face_destroy);
  for (const char* tag : {"OS/2", "cmap", "glyf", "head", "hhea", "hmtx", "kern", "loca", "maxp",
                          "name", "post", "GDEF", "GPOS", "GSUB"}) {
    const QByteArray table = font.fontTable(tag);
    const auto blob = owned(
        hb_blob_create(table.data(), table.size(), HB_MEMORY_MODE_DUPLICATE, nullptr, nullptr),
        hb_blob_destroy);
    if (!table.isEmpty())
      hb_face_builder_add_table(tables.get(), hb_tag_from_string(tag, 4), blob.get());
  }
  const auto file = owned(hb_face_reference_blob(tables.get()), hb_blob_destroy);
  const auto whole = owned(hb_face_create(file.get(), 0), hb_face_destroy);

  const auto request = owned(hb_subset_input_create_or_fail(), hb_subset_input_destroy);
  if (!request) throw std::bad_alloc();
  hb_subset_input_set_flags(request.get(), HB_SUBSET_FLAGS_NO_HINTING);
  for (const uint letter : letters.toUcs4())
    hb_set_add(hb_subset_input_unicode_set(request.get()), letter);
  const auto subset = owned(hb_subset_or_fail(whole.get(), request.get()), hb_face_destroy);
  if (!subset)
    throw std::runtime_error("Cannot embed the font " + font.familyName().toStdString() + ".");

  const auto result = owned(hb_face_reference_blob(subset.get()), hb_blob_destroy);
  unsigned length = 0;
  const char* bytes = hb_blob_get_data(result.get(), &length);
  return {bytes, length};
}

}  // namespace

QByteArray with_embedded_fonts(QByteArray svg, const Style& style) {
  const std::array<QString, 2> letters = letters_used(svg);
  QByteArray rules;
  for (const bool bold : {false, true}) {
    if (letters[bold].isEmpty()) continue;
    const QFont font = style.font(bold);
    rules += "@font-face { font-family: '" + font.family().toUtf8() +
             "'; font-weight: " + QByteArray::number(font.weight()) +
             "; src: url(data:font/ttf;base64," +
             font_subset(QRawFont::fromFont(font), letters[bold]).toBase64() + "); }\n";
  }
  const QByteArray anchor = "<defs>\n";
  return svg.insert(svg.indexOf(anchor) + anchor.size(),
                    "<style type=\"text/css\">\n" + rules + "</style>\n");
}

}  // namespace patchscope
