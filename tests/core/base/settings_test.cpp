#include "core/base/settings.h"

#include "core/base/error.h"
#include "tests/support/suite.h"

namespace patchscope {

class SettingsTest : public QObject {
  Q_OBJECT

  const Setting sigma_{.key = "model.sigma", .initial = 0.1, .low = 0.01, .high = 10};
  const Setting size_{.key = "model.size", .initial = 100, .low = 1, .high = 4096};
  const Setting prior_{.key = "model.prior", .initial = "a", .choices = {"a", "b"}};

 private slots:
  void whole_numbers_serve_as_real_ones() { QCOMPARE(std::get<double>(checked(sigma_, 2)), 2.0); }

  void bad_values_are_refused() {
    QVERIFY_THROWS_EXCEPTION(InputError, checked(sigma_, 11.0));
    QVERIFY_THROWS_EXCEPTION(InputError, checked(sigma_, qQNaN()));
    QVERIFY_THROWS_EXCEPTION(InputError, checked(sigma_, "large"));
    QVERIFY_THROWS_EXCEPTION(InputError, checked(size_, 2.5));
    QVERIFY_THROWS_EXCEPTION(InputError, checked(prior_, "c"));
  }

  void defaults_come_from_the_declarations() {
    const Settings settings = default_settings({sigma_, size_, prior_});
    QCOMPARE(settings.number("model.sigma"), 0.1);
    QCOMPARE(settings.integer("model.size"), 100);
    QCOMPARE(settings.text("model.prior"), "a");
  }
};

PATCHSCOPE_TEST(SettingsTest)

}  // namespace patchscope

#include "settings_test.moc"
