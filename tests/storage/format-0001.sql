BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE changes (
	number INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	who VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	action VARCHAR NOT NULL, 
	batch VARCHAR, 
	reverts INTEGER, 
	entries JSON NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, number)
);
INSERT INTO "changes" VALUES(1,'2026-12-25 16:25:30.965073','Tom','python','add 2 messages',NULL,NULL,'[{"kind":"message","id":"1","before":null,"after":{"conversation":"c1","id":"m1"}},{"kind":"message","id":"2","before":null,"after":{"conversation":"c1","id":"m2"}}]','team');
INSERT INTO "changes" VALUES(2,'2026-12-25 16:25:34.425449','local detector','detection','read c1',NULL,NULL,'[{"kind":"thread","id":"tjq37hqmnv","before":null,"after":{"id":"tjq37hqmnv","version":1,"title":"Billing","named":false,"state":null,"merged_into":null,"dormant_at":null,"created_at":"2026-12-25T16:25:34.370570Z"}},{"kind":"sighting","id":"69af958fd4feb67abef9","before":null,"after":{"id":"69af958fd4feb67abef9","version":1,"event":"edvg7bb72d","role":"origin","conversation":"c1","message":"m2","at":"2025-03-03T09:12:00Z","detector":"local","digest":"824ebbbf2c54faf5f168","evidence":[{"conversation":"c1","message":"m2","speaker":"Ira","quote":"We decided on Postgres instead of MongoDB, because we need transactions."},{"conversation":"c1","message":"m1","speaker":"Tom","quote":"Mongo or Postgres for billing?"}]}},{"kind":"event","id":"edvg7bb72d","before":null,"after":{"id":"edvg7bb72d","version":1,"thread":"tjq37hqmnv","kind":"decision","statement":"Billing: Postgres, not MongoDB","subject":"billing","choice":"Postgres","rationale":"we need transactions","rejected":[{"option":"MongoDB","reason":null,"aliases":[]}],"revisit_if":null,"aliases":[],"failed":null,"supersedes":[],"depends_on":[],"outcome_of":[],"relates_to":[],"happened_at":"2025-03-03T09:12:00Z","undated":false,"recorded_at":"2026-12-25T16:25:34.370840Z","restated_at":null,"author":"Ira","evidence":[{"conversation":"c1","message":"m2","speaker":"Ira","quote":"We decided on Postgres instead of MongoDB, because we need transactions."},{"conversation":"c1","message":"m1","speaker":"Tom","quote":"Mongo or Postgres for billing?"}],"origin":"local","confidence":1.0,"replaces":0.2,"confirmed":true,"retracted":false,"corrected":false}}]','team');
INSERT INTO "changes" VALUES(3,'2026-12-25 16:25:34.517544','Tom','python','record an event',NULL,NULL,'[{"kind":"thread","id":"tua9nea3fm","before":null,"after":{"id":"tua9nea3fm","version":1,"title":"Jobs","named":true,"state":"open","merged_into":null,"dormant_at":null,"created_at":"2026-12-25T16:25:34.516147Z"}},{"kind":"event","id":"e7g9sazjsr","before":null,"after":{"id":"e7g9sazjsr","version":1,"thread":"tua9nea3fm","kind":"decision","statement":"Jobs run on RQ","subject":null,"choice":"RQ","rationale":null,"rejected":[],"revisit_if":null,"aliases":[],"failed":null,"supersedes":[],"depends_on":[],"outcome_of":[],"relates_to":[],"happened_at":"2025-01-20T12:00:00Z","undated":false,"recorded_at":"2026-12-25T16:25:34.463183Z","restated_at":null,"author":null,"evidence":[],"origin":"recorded","confidence":1.0,"replaces":0.0,"confirmed":true,"retracted":false,"corrected":true}}]','team');
INSERT INTO "changes" VALUES(4,'2026-12-25 16:25:34.588602','Tom','dream','mark threads dormant','dream-d4nxnkgkp',NULL,'[{"kind":"thread","id":"tua9nea3fm","before":{"id":"tua9nea3fm","version":1,"title":"Jobs","named":true,"state":"open","merged_into":null,"dormant_at":null,"created_at":"2026-12-25T16:25:34.516147Z"},"after":{"id":"tua9nea3fm","version":2,"title":"Jobs","named":true,"state":"open","merged_into":null,"dormant_at":"2025-01-20T12:00:00Z","created_at":"2026-12-25T16:25:34.516147Z"}}]','team');
INSERT INTO "changes" VALUES(5,'2026-12-25 16:25:34.621506','Tom','dream','roll events up','dream-d4nxnkgkp',NULL,'[{"kind":"summary","id":"tjq37hqmnv-day-2025-03-03","before":null,"after":{"id":"tjq37hqmnv-day-2025-03-03","version":1,"thread":"tjq37hqmnv","period":"day","first_day":"2025-03-03","last_day":"2025-03-03","text":"Billing: Postgres, not MongoDB. Why: we need transactions.","covers":["edvg7bb72d"],"origin":"plain","digest":"b56a342c680e204560e5"}},{"kind":"summary","id":"tjq37hqmnv-week-2025-03-03","before":null,"after":{"id":"tjq37hqmnv-week-2025-03-03","version":1,"thread":"tjq37hqmnv","period":"week","first_day":"2025-03-03","last_day":"2025-03-09","text":"Billing: Postgres, not MongoDB. Why: we need transactions.","covers":["edvg7bb72d"],"origin":"plain","digest":"b56a342c680e204560e5"}},{"kind":"summary","id":"tjq37hqmnv-month-2025-03-01","before":null,"after":{"id":"tjq37hqmnv-month-2025-03-01","version":1,"thread":"tjq37hqmnv","period":"month","first_day":"2025-03-01","last_day":"2025-03-31","text":"Billing: Postgres, not MongoDB. Why: we need transactions.","covers":["edvg7bb72d"],"origin":"plain","digest":"b56a342c680e204560e5"}},{"kind":"summary","id":"tua9nea3fm-day-2025-01-20","before":null,"after":{"id":"tua9nea3fm-day-2025-01-20","version":1,"thread":"tua9nea3fm","period":"day","first_day":"2025-01-20","last_day":"2025-01-20","text":"Jobs run on RQ.","covers":["e7g9sazjsr"],"origin":"plain","digest":"a0701118e32dd842e58d"}},{"kind":"summary","id":"tua9nea3fm-week-2025-01-20","before":null,"after":{"id":"tua9nea3fm-week-2025-01-20","version":1,"thread":"tua9nea3fm","period":"week","first_day":"2025-01-20","last_day":"2025-01-26","text":"Jobs run on RQ.","covers":["e7g9sazjsr"],"origin":"plain","digest":"a0701118e32dd842e58d"}},{"kind":"summary","id":"tua9nea3fm-month-2025-01-01","before":null,"after":{"id":"tua9nea3fm-month-2025-01-01","version":1,"thread":"tua9nea3fm","period":"month","first_day":"2025-01-01","last_day":"2025-01-31","text":"Jobs run on RQ.","covers":["e7g9sazjsr"],"origin":"plain","digest":"a0701118e32dd842e58d"}}]','team');
CREATE TABLE dreams (
	number INTEGER NOT NULL, 
	started_at DATETIME NOT NULL, 
	now DATETIME NOT NULL, 
	revision INTEGER NOT NULL, 
	last_message INTEGER NOT NULL, 
	status VARCHAR NOT NULL, 
	report JSON NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, number)
);
INSERT INTO "dreams" VALUES(1,'2026-12-25 16:25:34.539714','2026-01-01 12:00:00.000000',2,2,'done','{"id":"1","started_at":"2026-12-25T16:25:34.539714Z","now":"2026-01-01T12:00:00Z","status":"done","dry_run":false,"text":"Summaries written: 6; threads marked dormant: 1.","summaries":6,"dormant":1,"restated":0,"suggestions":[],"applied":0,"queued":0,"follow_ups":[],"failures":[],"batch":"dream-d4nxnkgkp"}','team');
CREATE TABLE errands (
	id VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	batch VARCHAR, 
	ticket JSON NOT NULL, 
	estimated_tokens INTEGER NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, id)
);
CREATE TABLE events (
	id VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	removed BOOLEAN NOT NULL, 
	thread VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	statement VARCHAR NOT NULL, 
	subject VARCHAR, 
	choice VARCHAR, 
	rationale VARCHAR, 
	rejected JSON NOT NULL, 
	revisit_if VARCHAR, 
	aliases JSON NOT NULL, 
	failed BOOLEAN, 
	supersedes JSON NOT NULL, 
	depends_on JSON NOT NULL, 
	outcome_of JSON NOT NULL, 
	relates_to JSON NOT NULL, 
	happened_at DATETIME NOT NULL, 
	undated BOOLEAN NOT NULL, 
	recorded_at DATETIME NOT NULL, 
	restated_at DATETIME, 
	author VARCHAR, 
	evidence JSON NOT NULL, 
	origin VARCHAR NOT NULL, 
	confidence FLOAT NOT NULL, 
	replaces FLOAT NOT NULL, 
	confirmed BOOLEAN NOT NULL, 
	retracted BOOLEAN NOT NULL, 
	corrected BOOLEAN NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, id)
);
INSERT INTO "events" VALUES('edvg7bb72d',1,1,0,'tjq37hqmnv','decision','Billing: Postgres, not MongoDB','billing','Postgres','we need transactions','[{"option":"MongoDB","reason":null,"aliases":[]}]',NULL,'[]',NULL,'[]','[]','[]','[]','2025-03-03 09:12:00.000000',0,'2026-12-25 16:25:34.370840',NULL,'Ira','[{"conversation":"c1","message":"m2","speaker":"Ira","quote":"We decided on Postgres instead of MongoDB, because we need transactions."},{"conversation":"c1","message":"m1","speaker":"Tom","quote":"Mongo or Postgres for billing?"}]','local',1.0,0.2,1,0,0,'team');
INSERT INTO "events" VALUES('e7g9sazjsr',1,2,0,'tua9nea3fm','decision','Jobs run on RQ',NULL,'RQ',NULL,'[]',NULL,'[]',NULL,'[]','[]','[]','[]','2025-01-20 12:00:00.000000',0,'2026-12-25 16:25:34.463183',NULL,NULL,'[]','recorded',1.0,0.0,1,0,1,'team');
CREATE TABLE lessons (
	id VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	evidence JSON NOT NULL, 
	weighed BOOLEAN NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, id)
);
CREATE TABLE marks (
	space VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	PRIMARY KEY (space, "key")
);
CREATE TABLE meanings (
	space VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	vector BLOB NOT NULL, 
	words BLOB NOT NULL, 
	PRIMARY KEY (space, digest)
);
CREATE TABLE messages (
	number INTEGER NOT NULL, 
	conversation VARCHAR NOT NULL, 
	id VARCHAR NOT NULL, 
	chat VARCHAR, 
	reply_to VARCHAR, 
	speaker VARCHAR NOT NULL, 
	person VARCHAR, 
	role VARCHAR NOT NULL, 
	time DATETIME NOT NULL, 
	undated BOOLEAN NOT NULL, 
	text VARCHAR NOT NULL, 
	tool_calls JSON NOT NULL, 
	version INTEGER NOT NULL, 
	removed BOOLEAN NOT NULL, 
	pending BOOLEAN NOT NULL, 
	fault VARCHAR, 
	received_at DATETIME NOT NULL, 
	claude VARCHAR, 
	noted BOOLEAN NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, number)
);
INSERT INTO "messages" VALUES(1,'c1','m1',NULL,NULL,'Tom',NULL,'user','2025-03-03 09:11:00.000000',0,'Mongo or Postgres for billing?','[]',1,0,0,NULL,'2026-12-25 16:25:30.922934',NULL,0,'team');
INSERT INTO "messages" VALUES(2,'c1','m2',NULL,NULL,'Ira',NULL,'user','2025-03-03 09:12:00.000000',0,'We decided on Postgres instead of MongoDB, because we need transactions.','[]',1,0,0,NULL,'2026-12-25 16:25:30.922934',NULL,0,'team');
CREATE TABLE passages (
	space VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	vector BLOB, 
	terms VARCHAR NOT NULL, 
	act VARCHAR NOT NULL, 
	act_chance FLOAT NOT NULL, 
	PRIMARY KEY (space, number)
);
INSERT INTO "passages" VALUES('team',1,1,X'3EAA372D1BA8FA26BD2BA9A6D3AA6E25499644A842A5FA227EA92011BF27F1AD84AAF4A6332E732954278FACBC8EC32787A1CC2C529C2F2A7B25D6AA852BFE289B2058AC8227129E1D2DA1A8731861AE9AA965AE10A605A7CE2A0EA69EA71F2CEEA73B2A0B2FD3AD719CC12C85A91A29672A3FA82920D31CD2AF7AA649AAC324F9ADD528F1A04C2CAAAD242FD22892AE2CA808A63E1F972AA5289E94E92A3DA6EE926B2204AE7FA9B41A7528BB2132A28925F5AC322D4929BD2F4EAC58245C2ED9229798E228BC2E5A26DC9D6B290DAD332B732AAF1E0028302CA2AC7D28FA284E9E78A055ABEB2CA6A75F28532FB59FD89D2B28C39EF9AA10AB79A9381FC6A902A312AA90A09AADFEAA6C2339A8532A76260FA9F9AA67A5D5A4182CC4A1380FC1A78728E5A3D09DD32DFAA539AE6224412C4AA66CAA6F25440222295B22CCA771A2782A6F248C27611456AB06A57EAB4F23312A98274B287AAA062067A22D22BA20A2A74EAF7CA48EAF9B2A5D23A1A54A1DABA505A4D0AE51A5952A062993AC2B1C1D2F60A81BA806A9F6A802258C20EEA87429FD2D14A82B261F2A5F29DFA56A2218AC87241528F42ABF292D286AA3112320252AABB223B1A79EA23627F5AC2CA96C29241F282A1E2098276CAB31B0582EA92853A967A48C2B2926AB28C41FBC993DAC5816B523AF2CCBA529AC282DEEA850AC522C4DAD3C27052D47A2B52A449E1D2D981886AC7F25C8A970ABF52AEC2C279F0BACE92A8BA7D4AA45AB8BA9C72A90A159AA3C28FC29152AC5A08AABD62A4329F4A5CC272CAC0926AE2A35A7812BB69F4E2453A85B282BAECAA948ABA5232EA7E6A97C26DD9E1FA2902B07A63D18F5260328F1A73BA411A448A815ACF0A43D2AB82AC82E9EA083A855AA6AA8392979AC25AC7F2D35A44DA77BB0DCA9DB22722A052EB728EC1010AECE29ABA9F5ABA0A588AA0D297B27CF2C90181AA855968CA1392DE230B72019AA631D492FCDAC1420C9309D99D727312DAF1DE19C80157B9DEC1A31A9A0A55FAEA7A8501EB12A9AAC7EAD73296329CE273FA6CAA752A96EA866A75D27C82D9FAF8D29A827','bill billing mong mongo postgr postgres','asks',5.91591536998748779296e-01);
INSERT INTO "passages" VALUES('team',2,1,X'30A7732975AD0BA827AC95A981AC081F5728E6A1A81EDD2C2928C8A4451F24A8AF1490ACF12C2CA93FAC6CAB87A425273DA8DA28F2A7F7A50929DDA6BC2800296A2816A9862C1F29CA1F7BA930A84FAD7D2928A7C29CFC959F2950A6D8AB852D86A91E2B292C972189A3F82A44AB6129FF296BA3F11B96A461961B17DFA123A2AEAEEF982924DD2BD824612FFE976BAA33ADD8A118A0C92D472B4CA8A42ADBA75E96372E65AA3EA587A8B6249AA3032A032B93AEA72CF3A604304EAC1BAB822CEBA4542BF02C06A82B21F1295C2B72B007A0549D8825DAA4F42EEDA7319BBD294524359A40AE7829D8A85C199B2E2BA99BACCD1FAE2A24A49DA774A7C1A04AA9E02AC6AE0725A3AF88A838988B2C5BA9EBA9B2A985A8DBAB32288B9817284024CBAE342B7A2DD8A48B2E22AD84A444280F2CD2A6D0A71A29D89E791C512088A8C9287D2A0C2A5B2B2D266FAD4EA212A7FB24022949A8EAA51A9AE59C10A02D2CBB217EAADAAC21A49A24A9249DA6F790781E29A99F2B7DA83CA83425E41A19A9BC2FAE292DA739AC1D21941A56A539A8F89BEF287E2419A83BAAE22C0B284B1C9325E6ACA722B02C2B27F02AEE29E6AC0824CD28B0ACA32A02A9882D3524A3ACFEADD725471E092C7B24252A53A9D3B0D42A932AE4A906A817298A9EFD1E92213C2292AAA0A007AAAAA2C3242DACA82C3D9CCDA0272AFAAEE91E922C3DA5A12A3EA3212BE225A8AAAC249224D0A82E28B424259C47AD892C54252BA326AC5024752D0E250B17AA259128BEA9269C0724202068A5A12ACDA022A80BA0FE20DDA2982B89A083283603288AB0AD9FAABFAB8F20DDA32A2ADA27DFAD73AB9D2CF10F9725B7209B2B6824D9281F9B3DAFFDAA4AA6451D98227E283C9E6FA523AB64A9992BB6AEEDA83A3022A400A70CAAFE2D862F2E2C8DA8EC257AAE83AAB72C6FAB84280AA8F8AA2D0EAB1EB82E6DA37DAAEB2ADD251C2D7231AF1CFBAA4DA4792D11ACA927972C8DAE43978E2E62A9CEAC3CA34E2E852B4AA5E3A9F6AB43AC3E2B242983A91CABEFA8ED272E2877252AABB81C9CABC229DBA9292851AC57236C9B','mongodb need postgr postgres transact transactions','explains',9.56854273681528866291e-05);
CREATE TABLE preferences (
	id VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	removed BOOLEAN NOT NULL, 
	"values" JSON NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, id)
);
CREATE TABLE sightings (
	id VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	removed BOOLEAN NOT NULL, 
	event VARCHAR NOT NULL, 
	role VARCHAR NOT NULL, 
	conversation VARCHAR NOT NULL, 
	message VARCHAR NOT NULL, 
	at DATETIME NOT NULL, 
	detector VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	evidence JSON NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, id)
);
INSERT INTO "sightings" VALUES('69af958fd4feb67abef9',1,1,0,'edvg7bb72d','origin','c1','m2','2025-03-03 09:12:00.000000','local','824ebbbf2c54faf5f168','[{"conversation":"c1","message":"m2","speaker":"Ira","quote":"We decided on Postgres instead of MongoDB, because we need transactions."},{"conversation":"c1","message":"m1","speaker":"Tom","quote":"Mongo or Postgres for billing?"}]','team');
CREATE TABLE spaces (
	space VARCHAR NOT NULL, 
	epoch VARCHAR NOT NULL, 
	created_at DATETIME NOT NULL, 
	encoder VARCHAR, 
	revision INTEGER NOT NULL, 
	passage_revision INTEGER NOT NULL, 
	last_message INTEGER NOT NULL, 
	last_change INTEGER NOT NULL, 
	claude_problem VARCHAR, 
	claude_retry_at DATETIME, 
	task_ended_at DATETIME, 
	PRIMARY KEY (space)
);
INSERT INTO "spaces" VALUES('team','3d657f4bf1b5876d','2026-12-25 16:25:30.926540','e8f8c211226b-1',4,1,2,5,NULL,NULL,NULL);
CREATE TABLE suggestions (
	id VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	removed BOOLEAN NOT NULL, 
	kind VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	text VARCHAR NOT NULL, 
	weight FLOAT NOT NULL, 
	evidence JSON NOT NULL, 
	conversations JSON NOT NULL, 
	out_of INTEGER NOT NULL, 
	cause JSON, 
	action JSON NOT NULL, 
	rests_on JSON NOT NULL, 
	pattern JSON, 
	accepted_after INTEGER, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, id)
);
CREATE TABLE summaries (
	id VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	removed BOOLEAN NOT NULL, 
	thread VARCHAR NOT NULL, 
	period VARCHAR NOT NULL, 
	first_day DATE NOT NULL, 
	last_day DATE NOT NULL, 
	text VARCHAR NOT NULL, 
	covers JSON NOT NULL, 
	origin VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, id)
);
INSERT INTO "summaries" VALUES('tjq37hqmnv-day-2025-03-03',1,4,0,'tjq37hqmnv','day','2025-03-03','2025-03-03','Billing: Postgres, not MongoDB. Why: we need transactions.','["edvg7bb72d"]','plain','b56a342c680e204560e5','team');
INSERT INTO "summaries" VALUES('tjq37hqmnv-week-2025-03-03',1,4,0,'tjq37hqmnv','week','2025-03-03','2025-03-09','Billing: Postgres, not MongoDB. Why: we need transactions.','["edvg7bb72d"]','plain','b56a342c680e204560e5','team');
INSERT INTO "summaries" VALUES('tjq37hqmnv-month-2025-03-01',1,4,0,'tjq37hqmnv','month','2025-03-01','2025-03-31','Billing: Postgres, not MongoDB. Why: we need transactions.','["edvg7bb72d"]','plain','b56a342c680e204560e5','team');
INSERT INTO "summaries" VALUES('tua9nea3fm-day-2025-01-20',1,4,0,'tua9nea3fm','day','2025-01-20','2025-01-20','Jobs run on RQ.','["e7g9sazjsr"]','plain','a0701118e32dd842e58d','team');
INSERT INTO "summaries" VALUES('tua9nea3fm-week-2025-01-20',1,4,0,'tua9nea3fm','week','2025-01-20','2025-01-26','Jobs run on RQ.','["e7g9sazjsr"]','plain','a0701118e32dd842e58d','team');
INSERT INTO "summaries" VALUES('tua9nea3fm-month-2025-01-01',1,4,0,'tua9nea3fm','month','2025-01-01','2025-01-31','Jobs run on RQ.','["e7g9sazjsr"]','plain','a0701118e32dd842e58d','team');
CREATE TABLE threads (
	id VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	removed BOOLEAN NOT NULL, 
	title VARCHAR NOT NULL, 
	named BOOLEAN NOT NULL, 
	state VARCHAR, 
	merged_into VARCHAR, 
	dormant_at DATETIME, 
	created_at DATETIME NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, id)
);
INSERT INTO "threads" VALUES('tjq37hqmnv',1,1,0,'Billing',0,NULL,NULL,NULL,'2026-12-25 16:25:34.370570','team');
INSERT INTO "threads" VALUES('tua9nea3fm',2,3,0,'Jobs',1,'open',NULL,'2025-01-20 12:00:00.000000','2026-12-25 16:25:34.516147','team');
CREATE TABLE usage (
	day DATE NOT NULL, 
	model VARCHAR NOT NULL, 
	calls INTEGER NOT NULL, 
	input INTEGER NOT NULL, 
	output INTEGER NOT NULL, 
	cache_read INTEGER NOT NULL, 
	cache_written INTEGER NOT NULL, 
	dropped INTEGER NOT NULL, 
	space VARCHAR NOT NULL, 
	PRIMARY KEY (space, day, model)
);
CREATE INDEX changes_by_batch ON changes (space, batch);
CREATE INDEX changes_by_reverted ON changes (space, reverts);
CREATE INDEX events_by_revision ON events (space, revision);
CREATE INDEX messages_by_chat_id ON messages (space, chat, id);
CREATE UNIQUE INDEX messages_by_id ON messages (space, conversation, id);
CREATE INDEX messages_for_claude ON messages (space, claude, time, number);
CREATE INDEX messages_in_chat ON messages (space, chat, time);
CREATE INDEX messages_in_order ON messages (space, conversation, removed, time, number);
CREATE INDEX messages_pending ON messages (space, pending, time, number);
CREATE INDEX messages_set_aside ON messages (space) WHERE fault IS NOT NULL;
CREATE INDEX passages_by_revision ON passages (space, revision);
CREATE INDEX preferences_by_revision ON preferences (space, revision);
CREATE INDEX sightings_by_revision ON sightings (space, revision);
CREATE INDEX suggestions_by_revision ON suggestions (space, revision);
CREATE INDEX summaries_by_revision ON summaries (space, revision);
CREATE INDEX threads_by_revision ON threads (space, revision);
COMMIT;
