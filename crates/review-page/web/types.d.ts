// The data files, as far as the page reads them. docs/schemas has them whole.

interface Settings {
  /** Where the files are fetched from. Null if they are in the page. */
  root: string | null;
  files: string[];
  /** Whether `revpin open` is there to ask. */
  isServed?: boolean;
  /** The decisions that each status allows. */
  moves: Record<string, string[]>;
  kinds: string[];
  outcomes: string[];
}

interface Place { file: string; kind: string; section?: string; lines?: [number, number]; pin?: string }
interface Change { change: string; label: string; from?: string; aspects?: string[]; base?: Place; head?: Place }
interface Revision { ref: string; commit: string | null }
interface Changeset { base?: Revision; head?: Revision; changes: Change[] }

interface Diff { rendered?: string; source?: string; code?: string; image?: string; unseen?: boolean; apart?: boolean; same?: boolean; edit?: string }
interface Side { prose?: string; html?: string; image?: string; imageNote?: string; footnotes?: string }
interface BlockText {
  position?: number; title?: string; change?: string;
  base?: Side; head?: Side; diff?: Diff; since?: Record<string, Diff>;
}
interface Texts { sanitised?: boolean; blocks: Record<string, BlockText>; images?: Record<string, string>; imageNotes?: Record<string, string> }

interface HistoryEntry { to: string; by: string; at: string; reason?: string; outcome?: string; url?: string }
interface ReviewComment {
  id: string; summary: string; comment?: string; createdAt: string; targetLabel: string; status: string;
  review: {
    commentUrl: string; reviewer: string; role: string; kind: string; blockHash: string | null;
    orphaned?: boolean; anchoredFrom?: string[]; history?: HistoryEntry[];
  };
}
interface VerdictRecord {
  id: string; targetLabel: string; target?: string; verdict: string; reason?: string; blockHash: string;
  reviewer: string; commentUrl: string; at: string; pin?: { commit: string; base?: string; head?: string };
}
interface Malformed { url: string; error: string }
interface Ledger {
  repo: string; pr: number; commit: string; generatedAt: string;
  comments: ReviewComment[]; verdicts?: VerdictRecord[]; malformed: Malformed[];
}

interface Verdict {
  id?: string; reviewer: string; verdict: string; url: string; commit?: string; reason?: string;
  /** `current`, `carried`, `earlier`, `deleted`, or `unknown` where there is no hash to compare. */
  standing: string;
  counts: boolean;
  superseded?: boolean;
}
interface Thread { id: string; label: string; line: number | null; outdated: boolean; author: string; summary: string; url: string; state: string; holds: boolean }
/** A block as it compares with what someone saw in a review that covers nothing. */
interface Seen { reviewer: string; commit: string; edited: boolean }
interface JudgedBlock extends Change {
  state: string; uncovered: boolean; waived?: boolean; reverted?: boolean; exempt?: boolean;
  /** Whose verdicts it lacks, in words. Only `revpin page` writes them. */
  wants?: string[];
  /** What happened to a reverted block, in words. */
  about?: string;
  needs?: { role: string; missing: number }[]; needsWriter?: boolean; verdicts: Verdict[]; seen?: Seen[];
}
/** What `status.json` and `coverage.json` share. */
interface Gate {
  facts: Record<string, number | string>;
  unreviewedPages?: string[]; undeterminedInputs?: string[]; missedPages?: string[];
}
interface Coverage extends Gate { uncovered: string[]; changed: string[] }
interface Status extends Gate {
  covered: boolean; repo: string; pr: number; author: string | null; generatedAt?: string; waitingFor?: string | null;
  gaps: string[]; skipped: string[]; notes?: string[]; turn: { nobody: string[] };
  merged?: { result: string };
  override?: { by: string; reason: string; url: string };
  /** A sentence for each reviewer. */
  progress?: string[];
  blocks: JudgedBlock[];
  changeRequests: { reviewer: string; url: string; label?: string }[];
  discounted: { what: string; by: string; url: string; reason: string }[];
  threads: Thread[]; comments: ReviewComment[] | null; verdicts: VerdictRecord[] | null;
}
interface Said { by: string; at: string; text: string }
interface Discussion { title: string | null; url: string | null; threads: Record<string, Said[]>; remarks?: Record<string, string>; rendered?: Record<string, string> }
interface RenderedFile { path: string; role: string; change?: string; hash?: string }
interface Impact { files: RenderedFile[]; undetermined?: { input: string; reason?: string; hash?: string }[] }
interface Measured { measured: Impact; check: { missed: string[] } }
interface Outline {
  documents: { title: string; page: string; chapters: { title: string; sections: { key: string; title: string; blocks: string[] }[] }[] }[];
}

interface Files {
  'changeset.json'?: Changeset;
  'changeset-text.json'?: Texts;
  'blocks.json'?: Record<string, { hash: string }>;
  'review-comments.json'?: Ledger;
  'status.json'?: Status;
  'coverage.json'?: Coverage;
  'discussion.json'?: Discussion;
  'rendered-impact.json'?: Impact | Impact[];
  'rendered-measured.json'?: Measured;
  'staging.json'?: { prUrl?: string; mainSite?: string };
  'outline.json'?: Outline;
  'block-qa.json'?: { blocks: Record<string, { state: string }> };
}

/** Anything that gets a card: a changed block, another block that was commented on, a page or an input. */
interface Item {
  /** The key of a tag that names it. */
  target: 'block' | 'page' | 'input';
  /** Which list it is in. */
  list: 'changed' | 'unchanged' | 'orphaned' | 'rendered';
  label: string;
  /** Tells it from every other item, in addresses and in storage. */
  key: string;
  title: string;
  /** What happened to it, in words. */
  about: string;
  group: string;
  section: string;
  /** A key of `STATES`, unless it needs no verdict. */
  state: string | null;
  /** Tells this version from others, so that a tick does not outlive it. */
  version: string;
  hash?: string;
  change?: Change;
  text?: BlockText;
  isReverted?: boolean;
  /** Who must still read it, in words. */
  needs: string[];
  verdicts: Verdict[];
  seen: Seen[];
  comments: ReviewComment[];
  threads: Thread[];
}

/** All that the page shows. */
interface Review {
  settings: Settings;
  files: Files;
  items: Item[];
  /** The changed items that the head has, by their file. */
  byFile: Map<string, Item[]>;
  /** The commit whose text is shown. */
  commit: string | null;
  url: string | null;
  name: string;
  /** Whether the gate was judged on other comments than those that are shown. */
  isOutOfDate: boolean;
  // Only a served page has the rest.
  view?: View | null;
  viewer?: string | null;
  /** The labels that are left for the viewer. */
  left?: Set<string>;
  /** The latest commit, where the change on screen is no longer the latest. */
  newer?: string;
  /** Present if the viewer can post. */
  session?: Session;
}

/** The server's name for the change that is on screen. */
type View = object;
/** Why the review was loaded again: the viewer posted, others did, or the viewer took a push. */
type Cause = 'me' | 'others' | 'push';
interface Act { act: 'tag' | 'review' | 'reply' | 'resolve'; text?: string; approves?: boolean; thread?: string; seen?: number }
interface Waiting { pr: number; title: string; author: string; reasons: string[]; blocks: string[]; lines: number | null; remarks: number }
interface Inbox { repo: string; login: string; pulls: Waiting[]; anyone: number[]; unjudged: string[] }
/** Whatever the server answers. Each of `files` is JSON. */
interface Answer {
  warnings: string[]; pulse?: string; posted?: boolean; inbox?: Inbox; hasInbox?: boolean;
  files?: Record<string, string>; view?: View | null; viewer?: string | null; left?: string[] | null; newer?: string;
}

/** What one dialog asks for. */
interface Composition {
  title: string;
  /** The key under which what is typed is kept. */
  draft: string;
  fields: Child[];
  /** The text of the button that posts it. */
  action: string;
  /** What the fields say now. It may also show or hide some of them. */
  write(): Act[];
  /** Is called once it is posted. */
  done?(): void;
}

/** An item's place in the document. */
interface Card {
  item: Item;
  node: HTMLElement;
  link: HTMLElement;
  /** Whether its body shows what it should. */
  isFilled: boolean;
  /** Its own view, where the reader chose one. */
  view: string | null;
  /** Its text in lower case, once it has been searched. */
  searchable?: string;
  /** Where the search found its phrase. */
  hits?: Range[];
  /** Its text as last drawn, and what that and the whole card were drawn from. */
  drawn?: { text: Child; ofText: string; ofAll: string };
}

type Child = Node | string | false | null | undefined;
