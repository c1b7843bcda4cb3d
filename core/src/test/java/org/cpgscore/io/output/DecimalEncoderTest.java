package org.cpgscore.io.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class DecimalEncoderTest {
  private static String formatShortest(float value) {
    byte[] text = new byte[DecimalEncoder.MAX_ENCODED_LENGTH];
    return new String(
        text, 0, DecimalEncoder.encodeShortest(value, text, 0), StandardCharsets.US_ASCII);
  }

  private static String formatRounded(float value, int decimals) {
    byte[] text = new byte[DecimalEncoder.MAX_ENCODED_LENGTH];
    return new String(
        text, 0, DecimalEncoder.encodeRounded(value, decimals, text, 0), StandardCharsets.US_ASCII);
  }

  private static void assertShortest(float value) {
    String text = formatShortest(value);
    assertThat(Float.parseFloat(text)).as(text).isEqualTo(value);
    assertThat(new BigDecimal(text).stripTrailingZeros().precision())
        .as(text)
        .isLessThanOrEqualTo(
            new BigDecimal(Float.toString(value)).stripTrailingZeros().precision());
  }

  @Test
  void roundTripsWithNoMoreDigitsThanFloatToString() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 200_000; i++) {
      assertShortest((float) (random.nextGaussian() * Math.pow(10, random.nextInt(-8, 5))));
    }
    for (int exponent = -30; exponent < 15; exponent++) {
      float power = Math.scalb(1f, exponent);
      assertShortest(power);
      assertShortest(Math.nextDown(power));
      assertShortest(-Math.nextUp(power));
    }
  }

  @Test
  void preservesValuesWithFourDecimals() {
    for (int digits = -20_000; digits <= 20_000; digits++) {
      String text = BigDecimal.valueOf(digits, 4).stripTrailingZeros().toPlainString();
      assertThat(formatShortest(Float.parseFloat(text))).isEqualTo(text);
    }
    assertThat(formatShortest(Float.NaN)).isEqualTo("NA");
    assertThat(formatShortest(-0f)).isEqualTo("0");
  }

  @Test
  void roundingMatchesExactArithmetic() {
    SplittableRandom random = new SplittableRandom(2);
    for (int i = 0; i < 50_000; i++) {
      float value = (float) random.nextDouble(0, 2);
      int decimals = random.nextInt(9);
      assertThat(new BigDecimal(formatRounded(value, decimals)))
          .isEqualByComparingTo(new BigDecimal(value).setScale(decimals, RoundingMode.HALF_UP));
    }
    assertThat(formatRounded(999.99994f, 2)).isEqualTo("1000");
    assertThat(formatRounded(-120.5f, 15)).isEqualTo("-120.5");
    assertThat(formatRounded(-0.00001f, 4)).isEqualTo("0");
  }
}
