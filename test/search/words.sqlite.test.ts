import fc from "fast-check";
import { expect, test } from "vitest";
import { adjacencyTest, termsOf, wordsOf } from "../../src/core/search/words.js";

function finds(query: string, text: string) {
  const words = new Set(wordsOf(text));
  const terms = termsOf(query);
  return terms.length > 0 && terms.every((term) => words.has(term)) && adjacencyTest(query)(text);
}

test.each([
  ["DEPLOY", "we deploy today"],
  ["today deploy", "we deploy today"],
  ["config", "see load_config()"],
  ["cafe", "un Café noir"],
  ["café", "un cafe\u0301 noir"],
  ["strasse", "Hauptstadt STRAẞE"],
  ["lodz", "Łódź"],
  ["istanbul", "İSTANBUL"],
  ["οδοσ", "ΟΔΌΣ"],
  ["еж", "Ёж"],
  ["tieng viet", "Tiếng Việt"],
  ["api 42", "ＡＰＩ　４２"],
  ["hyphen", "hy\u00adphen"],
  ["مدرسة", "مَدْرَسَة"],
  ["数据库", "我们的数据库坏了"],
  ["库", "我们的数据库坏了"],
  ["redis", "请重启Redis服务"],
  ["サーバー", "ｻｰﾊﾞｰを再起動"],
  ["서버", "서버가 다운됐어요"],
  ["서버", "서버가".normalize("NFD")],
  ["ภาษา", "ฉันพูดภาษาไทย"],
  ["🚀", "shipped🚀"],
  ['"deploy" -(today*', "we deploy today"],
])("%s finds %s", (query, text) => expect(finds(query, text)).toBe(true));

test.each([
  ["cat", "concatenate"],
  ["deploy tomorrow", "we deploy today"],
  ["東京都", "東京と京都"],
  ["据数", "我们的数据库坏了"],
  ["かき", "かぎ"],
  ["서", "성공"],
  ["कम", "काम"],
  ["?!", "what?!"],
])("%s does not find %s", (query, text) => expect(finds(query, text)).toBe(false));

test("any text is found by itself, under words that hold no syntax", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      expect(wordsOf(text)).toEqual(expect.arrayContaining(termsOf(text)));
      for (const word of wordsOf(text)) expect(word).toMatch(/^[a-z0-9\u0080-\uffff]{1,64}$/);
    }),
  );
});

test.each([
  ["stacked marks", `a${"\u0316\u0301".repeat(50_000)}`],
  ["phrase ligatures", "\ufdfa".repeat(100_000)],
  ["one long word", "é".repeat(100_000)],
])("%s yield no more than a word", (_, text) => expect(wordsOf(text).length).toBeLessThanOrEqual(1));
