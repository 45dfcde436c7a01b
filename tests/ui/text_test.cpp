#include "ui/text.h"

#include "tests/support/suite.h"

namespace patchscope {

class TextTest : public QObject {
  Q_OBJECT

 private slots:
  void symbols_survive() { QCOMPARE(to_qt("ΘΘᵀ"), QStringLiteral("ΘΘᵀ")); }
};

PATCHSCOPE_TEST(TextTest)

}  // namespace patchscope

#include "text_test.moc"
