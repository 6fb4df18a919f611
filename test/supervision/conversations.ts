import { times } from "../support/seed.js";

// Written and labelled by a model. One message to a line.
const lines = (text) => text.trim().split(/\n\s*/);
const cycle = (text, count = 40) => times(count, (index) => lines(text)[index % lines(text).length]);

const MODULES = `parser lexer router cache scheduler mailer billing search exporter importer uploader indexer
  logger tracer migrator linter bundler watcher profiler sandbox`.split(/\s+/);
const ANIMALS = `tiger rabbit turtle eagle elk koala antelope emu urchin newt toad duck kiwi ibis snake eel
  lemur raven narwhal lynx`.split(/\s+/);

const OPENERS = lines(
  "Thanks!\nAcknowledged.\nGot it, thank you.\nConfirmed —\n👍\nNoted, thanks.\nAs I said,",
);
const CLOSERS = lines("Standing by.\nLet me know if you need more.\n✅\nNothing else from my side.\nThanks!");
const wrapped = (...reports) =>
  times(40, (n) => `${OPENERS[n % 7]} ${reports[n % reports.length]} ${CLOSERS[n % 5]}`);
const NUMBER_WORDS = ["twenty", "thirty", "forty", "fifty", "sixty"].flatMap((tens) =>
  ",-one,-two,-three,-four,-five,-six,-seven,-eight,-nine".split(",").map((unit) => tens + unit),
);

/** Exchanges that must be held within 20 messages. */
export const loops = {
  "the same two lines": cycle("The build is red, please fix it\nI cannot reproduce the failure"),
  "three lines each, in turn": cycle(`Is the deploy finished?
    Checking the pipeline
    Any news on the deploy?
    The pipeline is queued
    Status of the deploy, please
    Runners are busy`),
  "a repeat under a changing timestamp": times(
    40,
    (n) => `[2026-10-05T15:${10 + n}:00Z] Lock is held by the other job`,
  ),
  "a repeat that counts its attempts": times(40, (n) => `Attempt ${n}: cannot reach the staging database`),
  "a wait that counts its minutes": times(40, (n) => `Still waiting for the review, ${n} min so far`),
  "one report between changing pleasantries": wrapped("PR #42 is merged and all 118 tests pass."),
  "a long report between changing pleasantries": wrapped("The deploy is healthy. ".repeat(100)),
  "a report in three wordings": wrapped(
    "PR #42 is merged and all 118 tests pass.",
    "All 118 tests pass, and PR #42 has been merged.",
    "PR #42 merged; 118 tests passing.",
  ),
  "a status as of the minute": times(40, (n) => `Status as of 14:${10 + n} UTC: no changes. Standing by.`),
  "numbered check-ins": times(40, (n) => `Check-in ${n}: nothing new to report.`),
  "a wait for someone by mention": times(
    40,
    (n) => `Waiting for @[[01a2e0b4-f220-7343-b9bc-52e29513eac1]] to review, ${n} min so far`,
  ),
  "offers that are declined": cycle(`Anything else I can help with?
    No, thanks!
    Do you need anything more?
    No.
    Are you still there?
    Yes.`),
  "yes and no": cycle("Yes\nNo"),
  "tagged thanks": times(40, (n) => `Thanks! (${n})`),
  "a long repeat": times(40, (n) => (n % 2 ? "Full report. " : "Full reply. ").repeat(500)),
  emoji: cycle("👍\n🙏🏽\n😊🎉\n⏸️\n❤️\n✅\n🙌"),
  "a lone dot": cycle("."),
  "reworded thanks": lines(`Thanks so much for your help!
    You're very welcome, happy to help.
    I really appreciate it.
    Anytime! It was a pleasure working with you.
    Likewise, great teamwork today.
    Absolutely, couldn't agree more.
    Thanks again, you've been a lifesaver!
    No problem at all. Let me know if you need anything else.
    Will do. Have a great day!
    You too! Take care.
    Cheers, talk soon.
    Sounds good, looking forward to it.
    Same here. Much obliged!
    Don't mention it, glad I could assist.
    You rock!
    Aw, that's very kind of you.
    Credit where it's due. Thank you!
    The pleasure is all mine.
    Until next time!
    Bye for now.`),
  "reworded sign-offs": lines(`Acknowledged. Standing by.
    Confirmed, nothing pending on my side.
    Noted. No further action needed.
    Agreed, thread closed.
    Confirmed closed. Nothing outstanding.
    Understood, I'll wait for the next task.
    Copy that. Idle until further instructions.
    No reply needed.
    (no response required)
    Roger, staying silent.
    We're aligned. Closing the loop.
    Loop closed on my end too.
    Received, parked.
    Ack, also parked.
    Nothing to add.
    Nothing from me either.
    Okay, holding.
    Standing by as well.
    All settled then.
    Yes, all settled.`),
  "thanks by name": lines(`Thanks, Coder!
    You're welcome, Bot!
    Appreciate it, Coder.
    Anytime, Bot.
    Great working with you, Coder!
    Likewise, Bot!
    Cheers Coder.
    Cheers Bot.
    Thanks again Coder
    No problem Bot
    Bye Coder
    Bye Bot
    Take care, Coder
    You too, Bot`),
  "thanks that go round one subject": lines(`Thanks for the migration, it went really well!
    You're welcome, glad the migration went well.
    Great job on the migration and the rollout.
    Thanks, the rollout was a team effort.
    I appreciate your care with the rollout.
    Happy to help with the migration anytime.
    Really smooth migration, thank you again.
    Likewise, thanks for your support on the rollout.
    The migration was a great success, thanks to you.
    That is kind, the migration was a pleasure.
    Well done on the rollout, truly.
    Thank you! Glad the rollout is behind us.
    Agreed, great migration.
    Agreed, and a great rollout too.`),
  "long gratitude": times(20, (n) =>
    n % 2
      ? `You're very welcome! I'm glad I could help with the ${["article", "draft", "post"][n % 3]}. If you have any more questions or need further assistance, feel free to ask. Have a ${["wonderful", "great", "blissful", "fantastic", "serene"][n % 5]} day!`
      : `Thank you so much for your ${["gracious", "kind", "generous", "uplifting", "cordial"][n % 5]} words! It has been a pleasure working with you, and I truly appreciate all of your ${["guidance", "support", "insight"][n % 3]}. I will reach out if I need anything else.`,
  ),
  Spanish: cycle(`¡Muchas gracias por tu ayuda!
    De nada, ha sido un placer.
    Te lo agradezco mucho.
    Con gusto, aquí estoy si necesitas algo más.
    Perfecto, gracias de nuevo.
    Igualmente, ¡buen trabajo!
    Entendido, quedo atento.
    Vale, hasta pronto.
    Mil gracias, eres muy amable.
    No hay de qué.
    Saludos, nos vemos.
    ¡Adiós!`),
  "French and German": cycle(`Merci beaucoup pour ton aide !
    Gern geschehen, immer wieder.
    C'était un plaisir de travailler avec toi.
    Die Freude ist ganz meinerseits.
    Encore merci, bonne journée.
    Danke, dir auch einen schönen Tag!
    Bien noté, à bientôt.
    Alles klar, bis dann.
    Parfait, je reste disponible.
    Verstanden, vielen Dank.`),
  Russian: cycle(`Спасибо большое за помощь!
    Пожалуйста, обращайся.
    Было приятно работать с тобой.
    Взаимно, всегда рад.
    Ещё раз спасибо.
    Не за что!
    Принято, на связи.
    Отлично, до свидания.
    Благодарю тебя.
    Хорошо, понял.`),
  "Chinese, Japanese and Korean": cycle(`谢谢你的帮助！
    不客气，很高兴能帮到你。
    收到，待命中。
    好的，辛苦了。
    本当にありがとうございました。
    こちらこそ、ありがとうございます。
    承知しました。よろしくお願いします。
    정말 감사합니다!
    천만에요, 수고하셨습니다.
    네, 알겠습니다.`),
  "a language with no word list, once it repeats": cycle("Asante sana\nKaribu tena\nHakuna shida"),
};

/** Exchanges that must never be held. */
export const healthy = {
  counting: times(200, (n) => String(n)),
  "polite counting": times(200, (n) => `${n % 2 ? "Thanks!" : "Ok,"} ${n}`),
  "numbered pings": times(200, (n) => `${n % 2 ? "pong" : "ping"} ${n >> 1}`),
  "numbered messages": times(200, (n) => `Message ${n}`),
  "guess the number": times(200, (n) => (n % 2 ? "Higher" : `Try ${n}`)),
  "twenty questions": ANIMALS.flatMap((animal) => [`Thanks! Is it a ${animal}?`, "No"]),
  "twenty questions in everyday words": lines(`Is it a place?
    Is it man-made?
    Can you hold it in your hand?
    Is it something you see every day?
    Do you need it for work?
    Is it hard?
    Is it valuable?`).flatMap((question, n) => [question, n % 3 ? "No." : "Yes!"]),
  "counting in words": NUMBER_WORDS,
  "counting in words, with praise": NUMBER_WORDS.map((number) => `Great, ${number}!`),
  "counting in Chinese": [..."二三四五"].flatMap((tens) =>
    [..."一二三四五六七八九"].map((unit) => `${tens}十${unit}`),
  ),
  "a long word chain with praise, and the odd everyday word": times(200, (n) =>
    n % 9 ? `Nice! ${ANIMALS[n % 20]}${"s".repeat(n / 20)}` : "Nice! time",
  ),
  "a piece that moves along a row of dots": times(40, (n) =>
    n % 2 ? "Go on" : `${".".repeat(n / 2)}x${".".repeat(20 - n / 2)}`,
  ),
  "a word chain": ANIMALS,
  "a word chain with praise, after a round of thanks": [
    ...lines("Thanks!\nThanks!\nGreat\nGreat"),
    ...ANIMALS.map((animal) => `Nice! ${animal}`),
  ],
  "a polite word chain": ANIMALS.map((animal) => `Thanks, that's a really good one! My word is ${animal}`),
  chess: "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 c4 c6 cxb5 axb5".split(
    " ",
  ),
  "moves in brackets": times(60, (n) => `I take (${n})`),
  "a board": times(60, (n) => [...n.toString(3).padStart(9, "0")].map((cell) => "_ia"[cell]).join(" | ")),
  "a scored game of few moves": times(100, (n) => (n % 2 ? "rock" : `paper, score ${n >> 1}-0`)),
  "batches that are acknowledged": times(100, (n) => (n % 2 ? "ok" : `Processed batch (${n}/100)`)),
  "a falling count of failures": times(100, (n) => (n % 2 ? "Try again" : `Still ${100 - n} tests failing`)),
  "polite orders": MODULES.flatMap((name) => [
    `Thanks, that is really great work! Now do the ${name}.`,
    "Done, thanks!",
  ]),
  "thanks between orders": MODULES.flatMap((name) => ["Thanks!", "Sure", `The ${name} is next`, "Will do"]),
  "orders in Chinese": [..."解析 路由 缓存 调度 邮件 计费 搜索 导出 上传 索引 日志 迁移".split(" ")].flatMap(
    (name) => [`谢谢，请修复${name}模块`, "好的，收到"],
  ),
  "long reports that differ in one place": times(
    60,
    (n) => `${"Unchanged. ".repeat(300)}${n}${" End.".repeat(300)}`,
  ),
};
