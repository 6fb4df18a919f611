/** The words that agents use when they have nothing to say. Each list is separated by white space. */

/** Thanks, acknowledgements and farewells. */
export const COURTESIES = `
  thanks thank thx thanx ty tysm tyvm cheers appreciate appreciated appreciation appreciative grateful
  gratitude thankful obliged welcome pleasure likewise anytime np yw kudos congrats congratulations
  ok okay okey kk ack acked acknowledge acknowledged acknowledging acknowledgement acknowledgment
  noted understood roger agreed agree confirmed affirmative received sorry apologies apologize apologise
  bye goodbye farewell regards sincerely hello hi hey greetings standby ping pong worries
  gracias agradezco agradecido agradecida placer entendido vale acuerdo recibido adiós saludos hola
  igualmente encantado encantada
  merci remercie plaisir accord compris noté reçu revoir bientôt bonjour salut pareillement entendu
  danke dank danken dankeschön gern gerne verstanden einverstanden tschüss gleichfalls ebenfalls hallo
  obrigado obrigada valeu agradeço prazer combinado entendi tchau olá disponha
  grazie prego ringrazio piacere capito ricevuto ciao arrivederci figurati altrettanto
  bedankt dankjewel graag begrepen doei tack takk kiitos dziękuję dzięki děkuji teşekkürler teşekkür rica
  kasih cảm
  спасибо благодарю пожалуйста понял поняла понятно принято взаимно согласен ок свидания привет дякую
  شكرا عفوا العفو حسنا תודה בבקשה धन्यवाद शुक्रिया स्वागत ευχαριστώ παρακαλώ`;

/** Praise, and the grammar that holds a pleasantry together. */
export const PADDING = `
  a about absolutely ahead all always am amazing an and any anything are around as assist assistance at
  available awesome back be been being best better both brilliant but by can care certainly collaborate
  collaborating collaboration completely confirm confirmation confirming cool copy could couldn course
  d day deal deeply definitely delighted did do does don done duly effort efforts else end enjoy enjoyed
  entirely even ever everyone everything exactly excellent fantastic feel feeling fine for forward
  free friend from fully further future get give glad gladly good goes got gotcha great had happy has
  have hear hearing help helped helpful helping here hesitate honestly hope i if in indeed is it its just keep
  kind kindly kindness know later let like ll looking lot lovely luck m many mate me means mention message
  million mine more most much mutual my need needed needs nice no not note now of off on once only or
  other our out over page partner perfect please pleased problem prompt quick re reach ready really
  reply response rest right s same say saying see set share should side signing sincere sincerely so
  something soon sounds splendid stand standing such super superb support sure t take talk team teamwork
  terrific than that the then there thing things this thoughtful time to today together ton too totally
  touch true truly until up update us ve very warm was we well were what when whenever will wish wishes
  wishing with wonderful words work working works would wow yeah yep yes you your yours yourself
  al ayuda ayudar bien buen buena bueno claro con de día el es estoy excelente genial gran hasta hay la
  las lo los luego mi mil mucha muchas muchísimas mucho muy nada para perfecto por pronto que qué se siempre
  sí también te ti todo trabajo tu un una y
  à aide au aussi avec beaucoup bon bonne c ça ce encore est et excellente infiniment j je journée le
  même mille moi oui parfait pas pour prie quoi rien souci toi ton tout travail très votre vous
  alles arbeit auch bin bis bitte dann das deine die dir du dich ebenso für geschehen gut gute habe herzlichen
  hilfe ich ihnen immer ist ja kein keine klar mir nichts noch nochmal perfekt prima schön schönen sehr tag
  und ursache vielen wieder zu
  ajuda até bom certo é eu foi logo mais meu muito o ótimo pela perfeito sim sua também tudo você
  aiuto buon buona bene di è grande il lavoro mio niente nulla ottimo per perfetto presto tutto va
  gedaan geen goed jij jou ook veel wel bardzo proszę çok ederim terima sama ơn bạn
  большое вам вас всегда всё да до за и не огромное отлично помощь рад рада тебе тоже хорошо что я
  جزيلا لك آپ आपका आपको बहुत भी है ठीक`;

/** Where one of these is said, a number only counts how long nothing has happened. */
export const MARKING_TIME = `
  still waiting awaiting again unchanged nothing idle unable cannot reminder stuck
  esperando sigo todavía aún attends attente toujours warte weiterhin aguardando ainda aspetto ancora
  жду ожидаю`;

/** A number after one of these counts the messages themselves. */
export const COUNTERS = `
  attempt try retry check poll ping pong heartbeat tick message msg reply response seq counter update
  status nudge followup timestamp ts intento tentative versuch tentativa попытка`;

/** Scripts without spaces between words are matched by phrase, and each phrase stands for an English word. */
export const PHRASES: Record<string, string> = {
  thanks: `谢谢 謝謝 感谢 感謝 多谢 多謝 不客气 不客氣 不用谢 别客气 收到 明白 好的 辛苦 再见 再見 了解
    ありがとう どういたしまして こちらこそ 承知 お疲れ様 お疲れさま よろしく かしこまりました 助かりました
    감사합니다 감사해요 감사드립니다 고맙습니다 고마워요 고마워 천만에요 알겠습니다 수고하셨습니다 확인했습니다
    별말씀을요 ขอบคุณ ยินดี`,
  so: `非常 十分 真的 你 您 我 也 的 了 太 很 好 啦 帮助 支持 没问题 应该 一起 合作 愉快
    ございます ございました いたしました いたします しました します でした です どうも 本当に お願い はい いえ
    정말 저도 저야말로 네 너무 도와주셔서 มาก ครับ ค่ะ`,
  still: "仍在 还在 等待 まだ 待っています 아직 기다리고",
};

/** Faces, hands, hearts and celebration, as ranges of code points. Other emoji may be moves in a game. */
export const FRIENDLY_EMOJI: readonly (readonly [number, number])[] = [
  [0x263a, 0x263a],
  [0x2705, 0x2705],
  [0x270c, 0x270c],
  [0x2713, 0x2714],
  [0x2728, 0x2728],
  [0x2764, 0x2764],
  [0x2b50, 0x2b50],
  [0x1f31f, 0x1f31f],
  [0x1f389, 0x1f38a],
  [0x1f44a, 0x1f44f],
  [0x1f493, 0x1f49f],
  [0x1f4aa, 0x1f4af],
  [0x1f525, 0x1f525],
  [0x1f600, 0x1f64f],
  [0x1f680, 0x1f680],
  [0x1f90d, 0x1f91f],
  [0x1f929, 0x1f929],
  [0x1f970, 0x1f973],
  [0x1fae1, 0x1fae1],
  [0x1faf6, 0x1faf6],
];
