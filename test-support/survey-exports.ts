import Papa from "papaparse";

const toCsv = (...rows: unknown[][]): string => Papa.unparse(rows);
const joinLines = (...lines: string[]): string => `${lines.join("\n")}\n`;

const QUALTRICS_NAMES = [
  "StartDate",
  "Status",
  "IPAddress",
  "Finished",
  "ResponseId",
  "DistributionChannel",
  "Q1_1",
  "Q1_2",
  "Q2",
];
const QUALTRICS_TEXTS = [
  ...["Start Date", "Response Type", "IP Address", "Finished", "Response ID", "Distribution Channel"],
  ...["moon", "boot"].map(
    (word) => `How literal is each word of moon boot?\n(0 = not at all, 5 = fully) - ${word}`,
  ),
  "How old are you?",
];
const QUALTRICS_IDS = QUALTRICS_NAMES.map((name) => JSON.stringify({ ImportId: name }));
const createQualtricsRows = (statuses: unknown[], finished: unknown[]): unknown[][] => [
  ["2026-05-01 09:00:00", statuses[1], "", finished[1], "R_p", "anonymous", 0, 0, 99],
  ["2026-05-02 09:00:00", statuses[0], "192.0.2.1", finished[1], "R_a", "anonymous", 1, 5, 31],
  ["2026-05-02 09:30:00", statuses[0], "192.0.2.2", finished[0], "R_u", "anonymous", 4, "", ""],
  ["2026-05-03 09:00:00", statuses[2], "192.0.2.3", finished[1], "R_s", "anonymous", 0, "", 20],
  ["2026-05-04 09:00:00", statuses[3], "192.0.2.4", finished[1], "R_b", "email", 2, 4, 45],
];
const QUALTRICS_NUMERIC = createQualtricsRows([0, 2, 12, 16], [0, 1]);
const QUALTRICS_TEXT = createQualtricsRows(
  ["IP Address", "Survey Preview", "Spam", "Imported"],
  ["False", "True"],
);

const createTrials = (idColumn: object, elapsed: number, ratings: number[]): object[] =>
  [
    { trial_type: "preload", success: true },
    { trial_type: "html-button-response", stimulus: "<p>Thank you</p>", response: 0 },
    { trial_type: "survey-text", response: { age: "30" } },
    {
      trial_type: "survey-likert",
      phase: "practice",
      compound: "pear tart",
      response: { modifier: 5, head: 5 },
    },
    { trial_type: "html-keyboard-response", compound: "moon boot", stimulus: "+", response: null },
    {
      trial_type: "survey-likert",
      compound: "moon boot",
      response: { modifier: ratings[0], head: ratings[1] },
    },
  ].map((trial, index) => ({
    ...trial,
    trial_index: index,
    time_elapsed: elapsed * (index + 1),
    ...idColumn,
  }));

const createAnnotation = (user: unknown, modifier: number, head: number): object => ({
  id: modifier,
  completed_by: user,
  was_cancelled: false,
  result: [
    { from_name: "modifier", to_name: "text", type: "rating", value: { rating: modifier } },
    { from_name: "head", to_name: "text", type: "choices", value: { choices: [String(head)] } },
  ],
});

const PCIBEX_COLUMNS = [
  "Results reception time",
  "MD5 hash of participant's IP address",
  "Controller name",
  "Order number of item",
  "Inner element number",
  "Label",
  "Latin Square Group",
  "PennElementType",
  "PennElementName",
  "Parameter",
  "Value",
  "EventTime",
];
const listColumnComments = (names: string[], start = 1): string[] =>
  names.map((name, index) => `# ${start + index}. ${name}.`);
const createPcIbexResults = (time: number, modifier: number, head: number): string =>
  joinLines(
    "#",
    "# Results on Friday May 01 2026 09:00:00 UTC",
    "# USER AGENT: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)",
    "#",
    "# Columns below this comment are as follows:",
    ...listColumnComments([...PCIBEX_COLUMNS, "Comments"]),
    `${time},0a1b,PennController,0,0,intro,NULL,PennController,0,_Trial_,Start,1,NULL`,
    ...listColumnComments(["compound", "word", "Comments"], 13),
    `${time},0a1b,PennController,1,0,practice,NULL,Scale,score,Choice,5,2,pear tart,pear,NULL`,
    `${time},0a1b,PennController,2,0,main,NULL,PennController,2,_Trial_,Start,3,moon boot,moon,NULL`,
    `${time},0a1b,PennController,2,0,main,NULL,Scale,score,Choice,0,4,moon boot,moon,NULL`,
    `${time},0a1b,PennController,2,0,main,NULL,Scale,score,Choice,${modifier},5,moon boot,moon,NULL`,
    `${time},0a1b,PennController,3,0,main,NULL,Scale,score,Choice,${head},6,moon boot,boot,slow%2C unsure`,
  );

const MTURK_HEADER = "HITId,Title,Description,AssignmentId,WorkerId,AssignmentStatus";

/**
 * Exports as `[tool, variant, content]`. In each, two people rate `moon boot`: one gives the modifier 1 and the head 5,
 * the other 2 and 4. No other row or column counts.
 */
export const SURVEY_EXPORTS: [tool: string, variant: string, content: string][] = [
  [
    "Qualtrics",
    "numeric, three header rows",
    toCsv(QUALTRICS_NAMES, QUALTRICS_TEXTS, QUALTRICS_IDS, ...QUALTRICS_NUMERIC),
  ],
  ["Qualtrics", "text, two header rows", toCsv(QUALTRICS_NAMES, QUALTRICS_TEXTS, ...QUALTRICS_TEXT)],
  ["Qualtrics", "question texts alone", toCsv(QUALTRICS_TEXTS, ...QUALTRICS_TEXT)],
  [
    "Qualtrics",
    "column names alone",
    toCsv(
      [...QUALTRICS_NAMES.slice(0, 6), "moon_boot_mod_1", "moon_boot_head_1", "age"],
      ...QUALTRICS_NUMERIC,
    ),
  ],
  [
    "Qualtrics",
    "legacy",
    toCsv(["V1", "V2", "V3", "V4", "V5", "V6", "Q1_1", "Q1_2", "Q2"], QUALTRICS_TEXTS, ...QUALTRICS_NUMERIC),
  ],
  [
    "Google Forms",
    "German, with email addresses",
    joinLines(
      "Zeitstempel;E-Mail-Adresse;Übung: pear tart [pear];Wie wörtlich ist „moon“ in „moon boot“?;Wie wörtlich ist „boot“ in „moon boot“?",
      "01.05.2026 09:00:00;a@example.org;5;1;5",
      "01.05.2026 09:00:00;b@example.org;5;2;4",
    ),
  ],
  [
    "Google Forms",
    "quiz",
    joinLines(
      "Timestamp,Total score,moon boot [moon],moon boot [moon] [Score],moon boot [boot],Attention check: please select 3",
      "2026/05/01 9:00:00 AM GMT+2,0.00 / 0,1,0,5,3",
      "2026/05/01 9:00:00 AM GMT+2,0.00 / 0,2,0,4,3",
    ),
  ],
  [
    "Microsoft Forms",
    "anonymous",
    joinLines(
      "ID,Start time,Completion time,Email,Name,How related is moon boot to moon?,How related is moon boot to boot?",
      "1,5/1/26 9:00:00,5/1/26 9:05:00,anonymous,,1,5",
      "2,5/1/26 9:10:00,5/1/26 9:15:00,anonymous,,2,4",
    ),
  ],
  [
    "Microsoft Forms",
    "Spanish",
    joinLines(
      "Id,Hora de inicio,Hora de finalización,Correo electrónico,Nombre,moon boot: moon,moon boot: boot",
      "1,1/5/26 9:00:00,1/5/26 9:05:00,a@example.org,A,1,5",
      "2,1/5/26 9:10:00,1/5/26 9:15:00,b@example.org,B,2,4",
    ),
  ],
  [
    "LimeSurvey",
    "codes and texts",
    joinLines(
      "id. Response ID,submitdate. Date submitted,lastpage. Last page,startlanguage. Start language,seed. Seed,G1Q1[SQ001]. Rate the words of 'moon boot' [moon],G1Q1[SQ002]. Rate the words of 'moon boot' [boot]",
      "1,1980-01-01 00:00:00,2,en,71,1,5",
      "2,,1,en,72,0,",
      "3,1980-01-01 00:00:00,2,en,73,2,4",
    ),
  ],
  [
    "LimeSurvey",
    "texts",
    joinLines(
      "Response ID,Date submitted,Last page,Start language,moon boot [moon],moon boot [boot]",
      "1,2026-05-01 09:00:00,2,en,1,5",
      "2,,1,en,0,0",
      "3,2026-05-01 09:00:00,2,en,2,4",
    ),
  ],
  [
    "MTurk",
    "rejections",
    joinLines(
      `${MTURK_HEADER},Input.compound,Input.word,Answer.closeness.label,Approve,Reject`,
      "H1,Words,Rate two words,A1,W1,Approved,moon boot,moon,1",
      "H2,Words,Rate two words,A2,W1,Approved,moon boot,boot,5",
      "H1,Words,Rate two words,A3,W2,Submitted,moon boot,moon,2,x",
      "H2,Words,Rate two words,A4,W2,Submitted,moon boot,boot,4,x",
      "H1,Words,Rate two words,A5,W3,Submitted,moon boot,moon,0,,too fast",
      "H2,Words,Rate two words,A6,W4,Rejected,moon boot,boot,0",
    ),
  ],
  [
    "MTurk",
    "answers as JSON",
    toCsv(
      [...MTURK_HEADER.split(","), "Input.compound", "Answer.taskAnswers"],
      [
        "H1",
        "Words",
        "Rate them",
        "A1",
        "W1",
        "Approved",
        "moon boot",
        '[{"modifier":{"1":true,"2":false},"head":5}]',
      ],
      [
        "H1",
        "Words",
        "Rate them",
        "A2",
        "W2",
        "Approved",
        "moon boot",
        '[{"modifier":{"1":false,"2":true},"head":4}]',
      ],
    ),
  ],
  [
    "MTurk",
    "several items and radio groups",
    joinLines(
      `${MTURK_HEADER},Input.compound1,Input.word1,Input.compound2,Input.word2,Answer.q1.1,Answer.q1.2,Answer.q2.4,Answer.q2.5`,
      "H1,Words,Rate them,A1,W1,Approved,moon boot,moon,moon boot,boot,true,false,false,true",
      "H1,Words,Rate them,A2,W2,Approved,moon boot,moon,moon boot,boot,false,true,true,false",
    ),
  ],
  [
    "jsPsych",
    "JSON",
    JSON.stringify([
      ...createTrials({ subject: "a" }, 900, [1, 5]),
      ...createTrials({ subject: "b" }, 700, [2, 4]),
    ]),
  ],
  [
    "jsPsych",
    "JSON without participant ids",
    JSON.stringify([...createTrials({}, 900, [1, 5]), ...createTrials({}, 700, [2, 4])]),
  ],
  [
    "jsPsych",
    "CSV with the compound as the stimulus",
    joinLines(
      "rt,stimulus,response,trial_type,trial_index,PROLIFIC_PID,word",
      "10,Any questions,0,html-button-response,0,a,",
      "11,<b>moon boot</b>,1,html-button-response,1,a,moon",
      "12,<b>moon boot</b>,5,html-button-response,2,a,boot",
      "13,<b>moon boot</b>,2,html-button-response,0,b,moon",
      "14,<b>moon boot</b>,4,html-button-response,1,b,boot",
      "15,<b>moon boot</b>,0,html-button-response,0,test,boot",
    ),
  ],
  [
    "jsPsych",
    "version 6, answers keyed by word",
    toCsv(
      ["responses", "trial_type", "internal_node_id", "subject", "item"],
      ['{"moon":1,"boot":5}', "survey-likert", "0.0-1.0", "a", "moon boot"],
      ['{"moon":2,"boot":4}', "survey-likert", "0.0-1.0", "b", "moon boot"],
    ),
  ],
  [
    "Gorilla",
    "Task Builder 1",
    joinLines(
      "Event Index,Participant Public ID,Participant Private ID,Participant Status,Trial Number,Zone Name,Zone Type,Response,display,compound",
      "1,a,701,complete,BEGIN TASK",
      "2,a,701,complete,1,go,continue_button,,instructions",
      "3,a,701,complete,1,head,response_slider_endValue,0,practice,pear tart",
      "4,a,701,complete,2,modifier,response_slider_endValue,1,trial,moon boot",
      "5,a,701,complete,2,head,response_slider_endValue,5,trial,moon boot",
      "6,a,701,complete,2,next,response_button_text,Next,trial,moon boot",
      "1,b,702,complete,2,modifier,response_slider_endValue,2,trial,moon boot",
      "2,b,702,complete,2,head,response_slider_endValue,4,trial,moon boot",
      "1,c,703,live,2,head,response_slider_endValue,0,trial,moon boot",
      "END OF FILE",
    ),
  ],
  [
    "Gorilla",
    "Task Builder 2",
    joinLines(
      "Event Index,Participant Private ID,Participant Status,Response Type,Response,Spreadsheet: compound,Spreadsheet: word",
      "1,701,complete,info,BEGIN",
      "2,701,complete,action,3,moon boot,moon",
      "3,701,complete,response,1,moon boot,moon",
      "4,701,complete,response,5,moon boot,boot",
      "1,702,complete,response,2,moon boot,moon",
      "2,702,complete,response,4,moon boot,boot",
      "1,703,rejectedManual,response,0,moon boot,boot",
      "END OF FILE",
    ),
  ],
  [
    "Gorilla",
    "questionnaire",
    joinLines(
      "Event Index,Participant Private ID,Participant Status,Question Key,Response",
      "1,701,complete,BEGIN QUESTIONNAIRE",
      "2,701,complete,moon_boot_mod,1",
      "3,701,complete,moon_boot_mod-quantised,2",
      "4,701,complete,moon_boot_head,5",
      "1,702,complete,moon_boot_head,4",
      "2,702,complete,moon_boot_mod,2",
      "3,702,complete,END QUESTIONNAIRE,51000",
      "END OF FILE",
    ),
  ],
  [
    "PCIbex",
    "commented header",
    createPcIbexResults(1777626000, 1, 5) + createPcIbexResults(1777626600, 2, 4),
  ],
  [
    "PsychoPy",
    "sliders",
    joinLines(
      "compound,practice_loop.thisN,trials.thisN,demo_slider.response,modSlider.response,head_slider.response,head_slider.rt,key_resp.keys,participant,date,psychopyVersion",
      ",,,,,,,space,a,2026-05-01_09h00.00.000,2024.2.4",
      "pear tart,0,,3,,,,,a,2026-05-01_09h00.00.000,2024.2.4",
      "moon boot,,0,,1.0,5.0,2.3,,a,2026-05-01_09h00.00.000,2024.2.4",
      "moon boot,,0,,2.0,4.0,1.9,,,2026-05-01_10h00.00.000,2024.2.4",
    ),
  ],
  [
    "PsychoPy",
    "keyboard",
    joinLines(
      "compound,word,trials.thisRepN,key_resp.keys,key_resp.rt,participant",
      "moon boot,moon,0,num_1,1.5,a",
      "moon boot,boot,0,['5'],1.2,a",
      "moon boot,moon,0,2,1.1,b",
      "moon boot,boot,0,4,1.7,b",
    ),
  ],
  [
    "Label Studio",
    "CSV",
    toCsv(
      ["annotation_id", "annotator", "compound", "created_at", "head", "id", "lead_time", "modifier"],
      [11, 1, "moon boot", "2026-05-01T09:00:00Z", "5", 7, 3.2, '[{"rating":1}]'],
      [12, 2, "moon boot", "2026-05-01T09:10:00Z", "4", 7, 4.1, '[{"rating":2}]'],
    ),
  ],
  [
    "Label Studio",
    "JSON",
    JSON.stringify([
      {
        id: 7,
        data: { compound: "moon boot", modifier: "moon", head: "boot" },
        annotations: [
          createAnnotation(1, 1, 5),
          createAnnotation({ id: 2, email: "b@example.org" }, 2, 4),
          { ...createAnnotation(3, 0, 0), was_cancelled: true },
        ],
        predictions: [createAnnotation(4, 3, 3)],
      },
      { id: 8, data: { compound: "pear tart" }, annotations: [] },
    ]),
  ],
  [
    "Label Studio",
    "JSON-MIN",
    JSON.stringify(
      [
        [1, "moon", 1],
        [1, "boot", 5],
        [2, "moon", 2],
        [2, "boot", 4],
      ].map(([annotator, word, rating], index) => ({
        compound: "moon boot",
        word,
        id: index,
        rating: [{ rating }],
        annotator,
        annotation_id: index,
        lead_time: 2,
      })),
    ),
  ],
];
