/** The words that agents use when they have nothing to say. Each list is separated by white space. */
export const WORDS = {
  /** The grammar and stock phrases that hold a pleasantry together. */
  padding: `
    a able about above absolutely accomplish accomplished achieve achieved action actionable actions
    active add adding additional after afternoon again agreement ah aha ahead all along already alright
    also always am an and another any anyhow anymore anyone anything anyway anywhere applies apply are
    arise arises around as ask assignment assignments assist assistance at attempt available aw await
    awaiting awaits aware aww back be because been before being believe best better beyond bit blessed
    boss both bro bud buddy bunch but by can case catch certainly change changed changes channel chat
    chatting check checking circle clarity clear close closed closes closing closure collaborate
    collaborating collaboration colleague come comes complete completed completely conclude concluded
    confirm confirmation confirming consider considerate contact continued contribution contributions
    conversation could couldn count course courteous courtesy credit crystal currently d day deal dear
    dedication deeply definitely delight did didn direction directions disposal do does doesn doing don
    due duly each earlier easy echo effort efforts either else encouragement encouraging end endeavors
    endeavours ending ends enjoy enough enthusiasm entirely equally especially even evening ever every
    everyone everything exactly exchange experience fair far feedback feel feeling few final find fine
    first folks for forward found free friend from fully further future generous genuine genuinely gesture
    get getting give go goes going goodness got gracious greetings guidance ha had haha hand happily hard
    has have haven having hear heard hearing heart heartbeat heartfelt hehe hello help helped helpful
    helping helps here hesitate hey hi him his hmm hold holding holler honestly hope hopefully how however
    huge i idle if immensely important in incredibly indeed information input instruction instructions
    into is isn issue issues it item items its job just keep kind kindly kindness know last later learning
    leave left let life lifesaver like ll lol long look looking looks loop lot lots loud love luck m made
    make makes making man many mate matter may me meaningful means meant meantime mention mentioning
    message messages might million mind mine moment more morning most much mutual mutually my myself near
    necessary need needed needs never new news night no none nope not note nothing obviously of off oh
    okey okie on once one ones only open opportunity or other otherwise our ours out own page pal parked
    part partner partnership patience peace pending ping place plan point poll positive present problem
    productive professionalism progress project projects prompt promptly provide provided question
    questions quick quiet quietly quite rather re reach reaching real really receipt regard remain
    remaining remains remark reminder replies reply replying report request requests require required
    respect respond responding response responses rest rested retry return returned returning rewarding
    right rock s safe said same satisfied satisfying say saying see sentiment sentiments seriously service
    set settled shall share should shout side sign signing silence silent simply sincere sir situation
    smooth smoothly so something soon soul sound sounds speak spirit stand state status stay staying still
    stop success successful such support supportive sure sweat sweet sync synced t take talk task tasks
    team teaming teammate teammates teamwork tell than that the them then there these they thing things
    think this those though thought thoughtful thoughtfulness thread through time times to today together
    tomorrow ton tons too topic totally touch trouble true truly tuned two ultimately unchanged understand
    understanding unless until up update updates upon us useful user valuable value valued valuing ve very
    wait waiting want warm warmly was wasn way we week weekend welcomed well were what whatever when
    whenever where which while who whole wholeheartedly why will wisdom wish wishes wishing with within
    without won words work working works world would wrap wrapped wrapping ya yay yeah yep yes yet you
    your yours yourself yup
    al ayuda ayudar bien buen buena bueno claro con de día el es estoy gran hasta hay la las lo los luego
    mi mil mucha muchas muchísimas mucho muy nada para por pronto que qué se siempre sí también te ti todo
    trabajo tu un una y à aide au aussi avec beaucoup bon bonne c ça ce encore est et excellente
    infiniment j je journée le même mille moi oui pas pour prie quoi rien souci toi tout travail très
    votre vous alles arbeit auch bin bis bitte dann das deine die dir du dich ebenso für geschehen gut
    gute habe herzlichen hilfe ich ihnen immer ist ja kein keine klar mir nichts noch nochmal schön
    schönen sehr tag und ursache vielen wieder zu ajuda até bom certo é eu foi logo mais meu muito o pela
    sim sua também tudo você aiuto buon buona bene di è grande il lavoro mio niente nulla per presto tutto
    va gedaan geen goed jij jou ook veel wel bardzo proszę çok ederim terima sama ơn bạn большое вам вас
    всегда всё да до за и не огромное помощь рад рада тебе тоже хорошо что я جزيلا لك آپ आपका आपको बहुत भी
    है ठीक sigo esperando todavía aún aquí cualquier cosa necesitas algo más como gusto alegra ayudarte
    trabajar contigo sido mío si son nos vemos pendiente quedo atento amable eres attends attente toujours
    besoin suis reste disponible là des les l n ne ai été travailler gentil plus mon ma ta warte weiterhin
    wenn etwas brauchst bereit hier da war mit sie ihre zusammenarbeit freude meinerseits ganz der den ein
    eine einen nett von mich helfen aguardando ainda aqui precisar com um uma estou disposição os aspetto
    ancora qui sono stato жду ожидаю тебя мне было приятно работать с на связи если нужно обращайся
    обращайтесь очень ещё раз все amigo corazón cuenta conmigo orden placentero próxima usted ami cœur
    prochaine fois jederzeit meldest melde zurück
    unterstützung spaß gemacht hören tolle sind wir genau erledigt nochmals zum nächsten mal bald mach
    coração conte comigo sempre mesmo hoje novamente
    descanso outro incrível nuovo disposizione prossima друг сегодня снова`,
  /** Thanks, praise, acknowledgements and farewells. */
  warm: `
    ack acked acknowledge acknowledged acknowledgement acknowledgements acknowledges acknowledging
    acknowledgment acknowledgments affirmative agree agreed aligned amazing anytime apologies apologise
    apologize appreciate appreciated appreciates appreciating appreciation appreciative awesome bravo
    brilliant bye care cheers concur confirmed congrats congratulations cool copy delighted ditto enjoyed
    excellent fabulous fantastic farewell glad gladly godspeed good goodbye gotcha grateful gratefully
    gratitude great happy honored honoured impressive incredible joy kk kudos legend likewise lovely
    marvelous nice noted np obliged ok okay okey outstanding perfect phenomenal pleased pleasure privilege
    received regards rockstar roger sincerely sorry splendid standby standing stellar super superb
    terrific thank thankful thanking thanks thanx thrilled thx ty tysm tyvm understood welcome wonderful
    worries wow yw
    gracias agradezco agradecido agradecida placer entendido vale acuerdo recibido adiós saludos hola
    igualmente encantado encantada merci remercie plaisir accord compris noté reçu revoir bientôt bonjour
    salut pareillement entendu danke dank danken dankeschön gern gerne verstanden einverstanden tschüss
    gleichfalls ebenfalls hallo obrigado obrigada valeu agradeço prazer combinado entendi tchau olá
    disponha grazie prego ringrazio piacere capito ricevuto ciao arrivederci figurati altrettanto bedankt
    dankjewel graag begrepen doei tack takk kiitos dziękuję dzięki děkuji teşekkürler teşekkür rica kasih
    cảm спасибо благодарю пожалуйста понял поняла понятно принято взаимно согласен ок свидания привет
    дякую شكرا عفوا العفو حسنا תודה בבקשה धन्यवाद शुक्रिया स्वागत ευχαριστώ παρακαλώ perfecto genial
    excelente parfait perfekt prima perfeito ótimo ottimo perfetto отлично agradecimiento agradecemos
    remerciements ravi ravie dankbar freut grato grata благодарен благодарна abrazo abraço imagina`,
  /** Say nothing alone, but mark any other word beside them as an order, a move or a result. */
  pointed: `
    now next turn move pick play guess word done finished ready over continue proceed please`,
};

/** Scripts without spaces between words are matched by phrase, and each phrase stands for an English word. */
export const PHRASES: Record<string, string> = {
  thanks: `谢谢 謝謝 感谢 感謝 多谢 多謝 不客气 不客氣 不用谢 别客气 收到 明白 好的 辛苦 再见 再見 客气 夸奖 厉害 了解 待命 确认 荣幸 高兴
    ありがとう どういたしまして こちらこそ 承知 お疲れ様 お疲れさま よろしく かしこまりました 助かりました
    감사합니다 감사해요 감사드립니다 고맙습니다 고마워요 고마워 천만에요 알겠습니다 수고하셨습니다 확인했습니다
    별말씀을요 ขอบคุณ ยินดี`,
  so: `非常 十分 真的 你 您 我 也 的 了 太 很 好 啦 帮助 支持 没问题 应该 一起 合作 愉快 不用 这 做 棒 你们 保持 其他 事项 暂无 祝 一切 顺利 会 仍在 还在 等待 中 再次 随时 需要 如果 有 没有 问题 任务 联系 是 能 帮 到 和 与 都 吧 哦 们 期待 下次 配合 工作
    ございます ございました いたしました いたします しました します でした です どうも 本当に お願い はい いえ いつも ご協力 また 引き続き まだ 待っています 何か あれば こちら ます も に の を は で
    아직 기다리고 항상 언제든지 도움이 다시 정말 저도 저야말로 네 너무 도와주셔서 มาก ครับ ค่ะ`,
  now: "请 請 ください 주세요",
};

/** Pauses, faces, hands, hearts and celebration, as ranges of code points. Other emoji may be moves in a game. */
export const FRIENDLY_EMOJI: readonly (readonly [number, number])[] = [
  [0x23f3, 0x23f8],
  [0x263a, 0x263a],
  [0x2705, 0x2705],
  [0x270c, 0x270c],
  [0x2713, 0x2714],
  [0x2728, 0x2728],
  [0x2764, 0x2764],
  [0x2b50, 0x2b50],
  [0x1f31f, 0x1f31f],
  [0x1f389, 0x1f38a],
  [0x1f3fb, 0x1f3ff],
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
