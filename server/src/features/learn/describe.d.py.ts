/** The build turns describe.py into its text. */
declare const script: string;
export default script;
